import { deleteDB, type IDBPDatabase, openDB } from 'idb';
import { KeymootError } from '../../codec/error.ts';
import { times } from '../../codec/lists.ts';
import type { StoreOfFiles } from '../../storage/typed-store.ts';

// A `Store` in an IndexedDB database.

const TABLE = 'entries';
const SCRATCH = 'keymoot-scratch';
/** LevelDB merges a file into the level below once about 100 look-ups have had to pass it by. */
const LOOK_UPS = 150;
/** It writes and merges files in the background, and does not say when it has finished. */
const PAUSES_MS = [20, 40, 80, 160];

export async function databaseNames(): Promise<string[]> {
  return (await indexedDB.databases()).map(({ name }) => name ?? '');
}

export async function heldLocks(): Promise<string[]> {
  return ((await navigator.locks.query()).held ?? []).map(({ name }) => name ?? '');
}

export async function eraseSeat(seat: string): Promise<void> {
  await deleteDB(seat);
  await compactDatabases();
}

/**
 * Has Chromium rewrite this site's files without what was deleted. No browser promises this, so it
 * serves only for what was stored in clear.
 */
export async function compactDatabases(): Promise<void> {
  try {
    // Each new file starts its count of look-ups afresh, so nobody else may cause one meanwhile.
    await navigator.locks.request(SCRATCH, async () => {
      await writeChangesToFile();
      for (const ms of PAUSES_MS) {
        // Deleting a database that is not there is a look-up that passes every file.
        await Promise.all(times(LOOK_UPS, () => deleteDB(SCRATCH)));
        await new Promise((resolve) => setTimeout(resolve, ms));
      }
      // A merged file that a look-up was still reading is removed only when the next is written.
      await writeChangesToFile();
    });
  } catch {
    // What was deleted stays deleted.
  }
}

async function writeChangesToFile(): Promise<void> {
  (await openDB(SCRATCH)).close();
  await deleteDB(SCRATCH);
}

/** For the page. A share that an earlier release erased may still be in the files. */
export async function compactOnce(): Promise<void> {
  try {
    if (localStorage.getItem(SCRATCH)) return;
    if ((await navigator.storage.estimate()).usage) await compactDatabases();
    localStorage.setItem(SCRATCH, 'compacted');
  } catch {
    // Storage is blocked or full, which must not hide a share.
  }
}

export function storageRefused(): KeymootError {
  return new KeymootError(
    'This browser will not store data for this site, so allow that or free some space.',
  );
}

export function seatStore(seat: string): StoreOfFiles {
  // Opened for each use, so that an idle connection never blocks erasing.
  async function use<T>(work: (db: IDBPDatabase) => Promise<T>): Promise<T> {
    let db: IDBPDatabase | undefined;
    try {
      db = await openDB(seat, 1, { upgrade: (fresh) => void fresh.createObjectStore(TABLE) });
      return await work(db);
    } catch {
      throw storageRefused();
    } finally {
      db?.close();
    }
  }

  const get = <T>(name: string): Promise<T | undefined> => use((db) => db.get(TABLE, name));
  const set = (name: string, value: Uint8Array | File): Promise<void> =>
    use(async (db) => {
      const writing = db.transaction(TABLE, 'readwrite', { durability: 'strict' });
      await Promise.all([writing.store.put(value, name), writing.done]);
    });

  return {
    get,
    set,
    files: { get, set },
    delete: (name) =>
      use(async (db) => {
        const writing = db.transaction(TABLE, 'readwrite', { durability: 'strict' });
        await Promise.all([writing.store.delete(name), writing.done]);
      }),
    names: () => use(async (db) => (await db.getAllKeys(TABLE)).map(String)),
  };
}
