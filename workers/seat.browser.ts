import { expose } from 'comlink';
import { startWorkerEngine } from '../src/platform/browser/engine.ts';
import { seatStore } from '../src/platform/browser/seat-stores.ts';
import { secretStore } from '../src/platform/browser/secret-stores.ts';
import { ownSetup } from '../src/platform/browser/threads.ts';
import { SeatThread } from '../src/services/seat/seat.ts';
import { TALLY_STORE } from '../src/storage/databases.ts';
import { Vault } from '../src/storage/vault.ts';

expose(
  new SeatThread(
    new Vault(secretStore(ownSetup().seat as string)),
    startWorkerEngine(),
    seatStore(TALLY_STORE),
  ),
);
