import { deleteDB, type IDBPDatabase, openDB } from 'idb';
import { randomBytes, toHex } from '../../src/codec/bytes.ts';
import { KeymootError } from '../../src/codec/error.ts';
import type { Store } from '../../src/files/store.ts';

// Each seat has an IndexedDB database of its own, named by when the seat was made.

const PREFIX = 'keymoot-seat-';
const TABLE = 'entries';

/** Not a seat's: the browser's one store for tallies, with the record of what was revealed. */
export const TALLY_STORE = 'keymoot-tallies';

export function newSeat(): string {
  return `${PREFIX}${Date.now()}-${toHex(randomBytes(8))}`;
}

export function madeAt(seat: string): number {
  return Number.parseInt(seat.slice(PREFIX.length), 10);
}

export async function allSeats(): Promise<string[]> {
  const names = (await indexedDB.databases()).map(({ name }) => name ?? '');
  return names.filter((name) => name.startsWith(PREFIX));
}

export function eraseSeat(seat: string): Promise<void> {
  return deleteDB(seat);
}

export function seatStore(seat: string): Store {
  // Opened for each use, so that an idle connection never blocks erasing.
  async function use<T>(work: (db: IDBPDatabase) => Promise<T>): Promise<T> {
    let db: IDBPDatabase | undefined;
    try {
      db = await openDB(seat, 1, { upgrade: (fresh) => void fresh.createObjectStore(TABLE) });
      return await work(db);
    } catch {
      throw new KeymootError(
        'This browser will not store data for this site, so allow that or free some space.',
      );
    } finally {
      db?.close();
    }
  }

  return {
    get: (name) => use((db) => db.get(TABLE, name)),
    set: (name, value) =>
      use(async (db) => {
        const writing = db.transaction(TABLE, 'readwrite', { durability: 'strict' });
        await Promise.all([writing.store.put(value, name), writing.done]);
      }),
    delete: (name) => use((db) => db.delete(TABLE, name)),
    names: () => use(async (db) => (await db.getAllKeys(TABLE)).map(String)),
  };
}
