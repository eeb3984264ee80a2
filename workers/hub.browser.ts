import { expose } from 'comlink';
import { Vault } from '../src/files/vault.ts';
import { seatStore } from './browser/seat-stores.ts';
import { ownSetup } from './browser/threads.ts';
import { HubThread } from './hub.ts';

expose(new HubThread(new Vault(seatStore(ownSetup().seat as string))));
