import { useCallback, useEffect, useState, useSyncExternalStore } from 'react';
import type { Organised } from '../../../workers/browser/organiser.ts';
import { openPostbox } from '../../../workers/browser/tally-sessions.ts';
import { KeymootError } from '../../codec/error.ts';
import type { Postbox, PostboxView } from '../../room/postbox.ts';
import { useSession } from '../hooks/use-session.ts';
import { OFFLINE } from '../offline.ts';

const REOPEN_MS = 15_000;
const CONNECTING: PostboxView = {
  server: 'connecting',
  link: '',
  crossesNetworks: false,
  visitors: 0,
};

/** Stores a file, or gives the reason why not. */
export type Take = (file: File) => Promise<string | undefined>;

export interface OpenPostbox extends PostboxView {
  readonly postbox: Postbox | undefined;
}

/**
 * Keeps a postbox open for as long as the component is shown. An organiser may leave the page open
 * for days, so it opens again whenever the server has gone or ended the room.
 */
export function usePostbox(
  organised: Organised,
  occasion: 'post' | 'hold',
  take: Take,
): OpenPostbox {
  const [attempt, setAttempt] = useState(0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each attempt opens a new postbox
  const open = useCallback(async () => {
    if (OFFLINE) throw new KeymootError('The offline page connects to nothing.');
    return openPostbox(organised, occasion, async (file) => {
      const reason = await take(file);
      if (reason) throw new KeymootError(reason.replace(`${file.name}: `, ''));
    });
  }, [organised, occasion, take, attempt]);
  const postbox = useSession(open).value?.live;
  const view = useSyncExternalStore(
    postbox?.subscribe ?? never,
    postbox?.view ?? (() => CONNECTING),
  );
  // Links that are up do not need the server, and may be in the middle of a file.
  const isDown = view.server !== 'connecting' && view.server !== 'joined' && view.visitors === 0;
  useEffect(() => {
    if (!isDown) return;
    const timer = setTimeout(() => setAttempt((count) => count + 1), REOPEN_MS);
    return () => clearTimeout(timer);
  }, [isDown]);
  return { ...view, link: view.link || location.href, postbox };
}

function never(): () => void {
  return () => {};
}
