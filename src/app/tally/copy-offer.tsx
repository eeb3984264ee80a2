import type { ReactNode } from 'react';
import { inOrganiserService } from '../../platform/browser/page.ts';
import { Action } from '../parts/button.tsx';
import { Notice } from '../parts/notice.tsx';
import { handOverCopy } from './hand-over.tsx';

/** A tally's copy that was dropped where something else was asked for. */
export interface DroppedCopy {
  readonly files: readonly [File, ...File[]];
  readonly title: string;
  readonly kind: string;
}

/** Whatever is wrong with files that are no copy is for their own reader to say. */
export async function copyAmong(files: DroppedCopy['files']): Promise<DroppedCopy | undefined> {
  const found = await inOrganiserService((organiser) => organiser.copied(files)).catch(
    () => undefined,
  );
  return found && { files, title: found.title, kind: found.kind };
}

export function CopyOffer({ copy: { files, title, kind } }: { copy: DroppedCopy }): ReactNode {
  return (
    <Notice tone="info" stacked>
      <p>
        This is the organiser's copy of the {kind} “<bdi>{title}</bdi>”. Keep it to yourself.
      </p>
      <Action kind="primary" onClick={() => handOverCopy(files)}>
        Carry on with it here
      </Action>
    </Notice>
  );
}
