import type { ReactNode } from 'react';
import type { RequestFacts } from '../../keys/facts.ts';
import type { Combination } from '../../services/decrypt/actions.ts';
import { DownloadButton } from '../parts/download-button.tsx';
import { Notice } from '../parts/notice.tsx';

/** A longer list is a file to download, not something to read on a page. */
const MAX_VALUES_SHOWN = 100;

/** For each request whose answers make a file: what it is called, and what to do with it. */
const MADE: Readonly<Record<NonNullable<RequestFacts['service']>, readonly [string, string]>> = {
  randomness: ['the proof', 'With the proof, anyone can check this result.'],
  mask: ['round 2', 'Round 1 is done. Send round 2 to the same holders, and load it above.'],
  product: ['the product', 'The product is ready, and still encrypted.'],
};

function lines(values: readonly string[]): string {
  return `${values.join('\n')}\n`;
}

export function Numbers({
  values,
  label,
}: {
  values: readonly string[];
  label: string;
}): ReactNode {
  const shown = lines(values.slice(0, MAX_VALUES_SHOWN));
  return (
    <>
      <output
        className={shown.length > 12 || values.length > 1 ? 'result long' : 'result'}
        aria-label={label}
      >
        {shown}
      </output>
      {values.length > MAX_VALUES_SHOWN && (
        <p className="hint">
          These are the first {MAX_VALUES_SHOWN} of {values.length.toLocaleString('en')} numbers.
        </p>
      )}
    </>
  );
}

export function RevealedValues({ combination }: { combination: Combination }): ReactNode {
  const { values, exact = [], notes = [], file, missing, key, request } = combination;
  if (missing > 0) {
    return (
      <p>
        {key.threshold - missing} of {key.threshold} good parts are in:{' '}
        <strong>{missing === 1 ? 'one' : missing} more needed</strong>.
      </p>
    );
  }
  const [made, advice] = request.service ? MADE[request.service] : [];
  const isRounded = values?.some((value, i) => value !== exact[i]);
  const textFile = (name: string, numbers: readonly string[]): File =>
    new File([lines(numbers)], `${name}-${request.code.slice(0, 9)}.txt`);
  return (
    <>
      {values && <Numbers values={values} label="The revealed total" />}
      {notes.map((note) => (
        <Notice key={note} tone="info">
          {note}
        </Notice>
      ))}
      {isRounded && (
        <p className="hint">A fraction made of python-paillier's floats is shown as a float.</p>
      )}
      {advice && <Notice tone="good">{advice}</Notice>}
      <div className="actions">
        {values && (
          <DownloadButton kind="small" file={textFile('revealed', values)}>
            Download the result
          </DownloadButton>
        )}
        {isRounded && (
          <DownloadButton kind="small" file={textFile('exact', exact)}>
            Download every digit
          </DownloadButton>
        )}
        {file && (
          <DownloadButton kind="primary" file={file}>
            Download {made}
          </DownloadButton>
        )}
      </div>
    </>
  );
}
