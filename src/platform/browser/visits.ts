import * as z from 'zod/mini';
import { KeymootError } from '../../codec/error.ts';
import { bytesSchema, decodeMessage, encodeMessage } from '../../codec/wire.ts';
import type { Invitation } from '../../net/invitation.ts';
import { type Ending, endingOf } from './endings.ts';
import { allSeats, seatStore } from './seat-stores.ts';

// Which seat of this browser belongs to which room. A tab holds a Web Lock on the seat that it is
// in, and notes it in its session storage, which a reload keeps and a duplicate copies.

const VISIT = 'visit';
const TAB_SEAT = 'keymoot-seat';
/** The page before a reload lets go of its lock a moment after the next has started. */
const LOCK_PATIENCE_MS = 2_000;

const visitSchema = z.object({
  fragment: z.string(),
  name: z.string(),
  memory: bytesSchema(),
  /** They came with a share, which is not stored, and must load it again to come back. */
  withShare: z.optional(z.boolean()),
});

export interface Visit extends z.infer<typeof visitSchema> {
  readonly seat: string;
  readonly ending: Ending;
}

/** A visit and its ending are the page's to read. All else in a seat is sealed. */
export function isVisitEntry(name: string): boolean {
  return name.startsWith(VISIT);
}

export async function visitOf(seat: string): Promise<Visit | undefined> {
  const bytes = await seatStore(seat).get(VISIT);
  const visit = bytes && decodeMessage(visitSchema, bytes);
  return visit && { ...visit, seat, ending: await endingOf(seat) };
}

export function keepVisit({ seat, ...visit }: Omit<Visit, 'ending'>): Promise<void> {
  return seatStore(seat).set(VISIT, encodeMessage(visit));
}

export function forgetVisit(seat: string): Promise<void> {
  return seatStore(seat).delete(VISIT);
}

export interface Arrival {
  /** The seat to go back to. */
  readonly visit?: Visit;
  /** The names under which other tabs are in this room. */
  readonly inOtherTabs: readonly string[];
}

/** This tab's own seat in a room or, failing that, one whose tab has closed or crashed. */
export async function arriveAt({ fragment }: Invitation): Promise<Arrival> {
  const everyVisit = await Promise.all((await allSeats()).map(visitOf));
  const visits = everyVisit.filter((visit): visit is Visit => visit?.fragment === fragment);
  const held = await seatsInUse();
  const own = visits.find(({ seat }) => seat === sessionStorage.getItem(TAB_SEAT));
  const free = visits.filter(({ seat }) => !held.includes(seat));
  return {
    visit: own ?? free.find(({ ending }) => !ending.saved) ?? free[0],
    inOtherTabs: visits.filter(({ seat }) => held.includes(seat)).map(({ name }) => name),
  };
}

export async function seatsInUse(): Promise<(string | undefined)[]> {
  return ((await navigator.locks.query()).held ?? []).map(({ name }) => name);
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
