import type { Databases } from '../../storage/databases.ts';
import { databaseNames, eraseSeat, heldLocks, seatStore } from './seat-stores.ts';
import { eraseSecretStore, prepareSecretStore, secretStore } from './secret-stores.ts';

/** For workers only, since a page cannot overwrite a file in place. */
export const browserDatabases: Databases = {
  names: databaseNames,
  open: seatStore,
  erase: eraseSeat,
  openSealed: secretStore,
  prepareSealed: prepareSecretStore,
  eraseSealed: eraseSecretStore,
  lock: (name, work) => navigator.locks.request(name, work),
  locked: heldLocks,
};
