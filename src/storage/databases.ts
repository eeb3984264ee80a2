import { randomBytes, toHex } from '../codec/bytes.ts';
import type { Store } from './store.ts';

/** A browser's named stores, which all of its tabs share. */
export interface Databases {
  names(): Promise<string[]>;
  open(name: string): Store;
  erase(name: string): Promise<void>;
  /** The same entries, each sealed under a key that erasing overwrites. */
  openSealed(name: string): Store;
  /** Call well before the first write to a sealed store. */
  prepareSealed(name: string): Promise<void>;
  eraseSealed(name: string): Promise<void>;
  /** Runs `work` while no other tab has the lock of that name. */
  lock<T>(name: string, work: () => Promise<T>): Promise<T>;
  /** The locks that some tab has now. */
  locked(): Promise<string[]>;
}

/** The one store for tallies, with the record of what was revealed. */
export const TALLY_STORE = 'keymoot-tallies';

/** Each seat has a database of its own, named by when the seat was made. */
const SEAT = 'keymoot-seat-';

export function newSeat(): string {
  return `${SEAT}${Date.now()}-${toHex(randomBytes(8))}`;
}

export function madeAt(seat: string): number {
  return Number.parseInt(seat.slice(SEAT.length), 10);
}

export async function allSeats(databases: Pick<Databases, 'names'>): Promise<string[]> {
  return (await databases.names()).filter((name) => name.startsWith(SEAT));
}
