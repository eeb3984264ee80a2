import type { RoomView } from '../room/room-view.ts';
import { describeClosure } from '../wording/closures.ts';
import { describeLastFailure } from '../wording/rooms.ts';

/** What a lobby says of the last attempt, if it failed. */
export function failureOn(view: RoomView): string | undefined {
  return view.phase === 'lobby'
    ? view.lastFailure && describeLastFailure(view.lastFailure)
    : undefined;
}

/** What the screen says of a room that is closed. */
export function closureOn(view: RoomView): string | undefined {
  return view.phase === 'closed' ? describeClosure(view.closure) : undefined;
}
