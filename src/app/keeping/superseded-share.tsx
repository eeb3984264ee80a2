import type { ReactNode } from 'react';
import { toPlainText } from '../../codec/text.ts';
import { OLD_SHARE_ADVICE } from '../../storage/superseded.ts';
import { changeBench, useBench } from '../bench.ts';
import { Notice } from '../parts/notice.tsx';

/** Asks about a superseded share that was loaded, and marks one that is in use. */
export function SupersededShare(): ReactNode {
  const { share, superseded } = useBench();
  if (share?.facts.superseded) return <Notice tone="warning">{share.facts.superseded}</Notice>;
  return (
    superseded && (
      <Notice tone="bad">
        <div className="stack">
          <p>
            <bdi>{toPlainText(superseded.file.name)}</bdi>: {superseded.facts.superseded}{' '}
            {OLD_SHARE_ADVICE}
          </p>
          <div className="actions">
            <button
              type="button"
              className="small"
              onClick={() => changeBench(() => ({ share: superseded, superseded: undefined }))}
            >
              Use the old share anyway
            </button>
          </div>
        </div>
      </Notice>
    )
  );
}
