import { expose } from 'comlink';
import { Vault } from '../src/files/vault.ts';
import { startEngine } from './browser/engine.ts';
import { seatStore, TALLY_STORE } from './browser/seat-stores.ts';
import { secretStore } from './browser/secret-stores.ts';
import { ownSetup } from './browser/threads.ts';
import { SeatThread } from './seat.ts';

expose(
  new SeatThread(
    new Vault(secretStore(ownSetup().seat as string)),
    startEngine(),
    seatStore(TALLY_STORE),
  ),
);
