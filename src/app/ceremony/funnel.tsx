import type { ReactNode } from 'react';
import type { Progress } from '../../ceremony/progress.ts';

/** Flattens the widths, so that one candidate in thousands is still to be seen. */
const WIDTH_EXPONENT = 0.38;

export function FunnelPicture({ progress }: { progress: Progress | undefined }): ReactNode {
  const {
    sieved = 0,
    opened = 0,
    passedTrialDivision = 0,
    passedScreen = 0,
  } = progress?.funnel ?? {};
  const isCertified = ['dealing', 'trial', 'signing'].includes(progress?.stage ?? '');
  const rows = [
    ['Secret pairs drawn', sieved],
    ['Multiplied into candidates', opened],
    ['Passed the quick test', passedTrialDivision],
    ['Passed the full test', passedScreen],
    ['Proved, and kept as the key', Number(isCertified)],
  ] as const;
  return (
    <ol className="funnel">
      {rows.map(([label, count]) => (
        <li key={label}>
          <span>{label}</span>
          <strong>{count.toLocaleString('en')}</strong>
          <span className="track" aria-hidden="true">
            <span style={{ width: `${100 * (count / Math.max(1, sieved)) ** WIDTH_EXPONENT}%` }} />
          </span>
        </li>
      ))}
    </ol>
  );
}
