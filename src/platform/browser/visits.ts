import { KeymootError } from '../../codec/error.ts';
import type { Invitation } from '../../net/invitation.ts';
import { type Visit, visitOf } from '../../services/seat/visits.ts';
import { allSeats } from '../../storage/databases.ts';
import { databaseNames, heldLocks, seatStore } from './seat-stores.ts';

// Which seat of this browser belongs to which room. A tab holds a Web Lock on the seat that it is
// in, and notes it in its session storage, which a reload keeps and a duplicate copies.

const TAB_SEAT = 'keymoot-seat';
/** The page before a reload lets go of its lock a moment after the next has started. */
const LOCK_PATIENCE_MS = 2_000;

export interface Arrival {
  /** The seat to go back to. */
  readonly visit?: Visit;
  /** The names under which other tabs are in this room. */
  readonly inOtherTabs: readonly string[];
}

/** This tab's own seat in a room or, failing that, one whose tab has closed or crashed. */
export async function arriveAt({ fragment }: Invitation): Promise<Arrival> {
  const everyVisit = await Promise.all(
    (await allSeats({ names: databaseNames })).map((seat) => visitOf(seatStore(seat), seat)),
  );
  const visits = everyVisit.filter((visit): visit is Visit => visit?.fragment === fragment);
  const held = await heldLocks();
  const own = visits.find(({ seat }) => seat === sessionStorage.getItem(TAB_SEAT));
  const free = visits.filter(({ seat }) => !held.includes(seat));
  return {
    visit: own ?? free.find(({ ending }) => !ending.saved) ?? free[0],
    inOtherTabs: visits.filter(({ seat }) => held.includes(seat)).map(({ name }) => name),
  };
}

/** Takes a seat for this tab alone, and gives the way to let go of it. */
export function occupy(seat: string): Promise<() => void> {
  return new Promise((resolve, reject) => {
    const hold = (): Promise<void> =>
      new Promise((release) => {
        sessionStorage.setItem(TAB_SEAT, seat);
        resolve(release);
      });
    navigator.locks
      .request(seat, { signal: AbortSignal.timeout(LOCK_PATIENCE_MS) }, hold)
      .catch(() =>
        reject(
          new KeymootError(
            'Your seat is already open in another tab. Go on there, or close that tab and try again.',
          ),
        ),
      );
  });
}
