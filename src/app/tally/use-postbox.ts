import { useCallback } from 'react';
import type { Organised } from '../../../workers/browser/organiser.ts';
import { openPostbox } from '../../../workers/browser/tally-sessions.ts';
import type { Postbox, PostboxView, TakeFile } from '../../room/postbox.ts';
import { useKeptOpen } from './use-kept-open.ts';

const CONNECTING: PostboxView = {
  server: 'connecting',
  link: '',
  crossesNetworks: false,
  visitors: 0,
};

export interface OpenPostbox extends PostboxView {
  readonly postbox: Postbox | undefined;
}

/** Keeps a postbox open for as long as the component is shown. `take` must be memoised. */
export function usePostbox(
  organised: Organised,
  occasion: 'post' | 'hold',
  take: TakeFile,
): OpenPostbox {
  const open = useCallback(
    () => openPostbox(organised, occasion, take),
    [organised, occasion, take],
  );
  const [postbox, view] = useKeptOpen<Postbox, PostboxView>(open, CONNECTING);
  return { ...view, link: view.link || location.href, postbox };
}
