import type { ReactNode } from 'react';
import { toPlainText } from '../../codec/text.ts';
import { OLD_SHARE_ADVICE } from '../../storage/superseded.ts';
import { changeBench, useBench } from '../bench.ts';
import { Action } from '../parts/button.tsx';
import { Notice } from '../parts/notice.tsx';

/** Asks about a superseded share that was loaded, and marks one that is in use. */
export function SupersededShare(): ReactNode {
  const { share, superseded } = useBench();
  if (share?.facts.superseded) return <Notice tone="warning">{share.facts.superseded}</Notice>;
  return (
    superseded && (
      <Notice tone="bad" stacked>
        <p>
          <bdi>{toPlainText(superseded.file.name)}</bdi>: {superseded.facts.superseded}{' '}
          {OLD_SHARE_ADVICE}
        </p>
        <Action
          kind="small"
          onClick={() => changeBench(() => ({ share: superseded, superseded: undefined }))}
        >
          Use the old share anyway
        </Action>
      </Notice>
    )
  );
}
