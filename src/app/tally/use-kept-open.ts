import { useEffect, useState, useSyncExternalStore } from 'react';
import { KeymootError } from '../../codec/error.ts';
import type { Network } from '../../net/network.ts';
import type { Observable } from '../../net/observable.ts';
import type { Session } from '../../platform/browser/sessions.ts';
import { useSession } from '../hooks/use-session.ts';
import { OFFLINE } from '../offline.ts';

const REOPEN_MS = 15_000;

interface Presence {
  readonly server: Network['server'];
  readonly visitors: number;
}

/**
 * Keeps the room that the memoised `open` joins, if any. An organiser may leave the page open for
 * days, so it opens again whenever the server has gone or ended the room.
 */
export function useKeptOpen<Live extends Observable<View>, View extends Presence>(
  open: (() => Promise<Session<Live>>) | undefined,
  connecting: View,
): [Live | undefined, View] {
  const [attempt, setAttempt] = useState(0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each attempt opens it afresh
  const { value } = useSession(async () => {
    if (OFFLINE || !open) throw new KeymootError('There is no room to open.');
    return open();
  }, [open, attempt]);
  const live = value?.live;
  const view = useSyncExternalStore(live?.subscribe ?? never, live?.view ?? (() => connecting));
  // Links that are up do not need the server, and may be in the middle of a file.
  const isDown = view.server !== 'connecting' && view.server !== 'joined' && view.visitors === 0;
  useEffect(() => {
    if (!isDown) return;
    const timer = setTimeout(() => setAttempt((count) => count + 1), REOPEN_MS);
    return () => clearTimeout(timer);
  }, [isDown]);
  return [live, view];
}

function never(): () => void {
  return () => {};
}
