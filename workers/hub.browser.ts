import { expose } from 'comlink';
import { Vault } from '../src/files/vault.ts';
import { secretStore } from './browser/secret-stores.ts';
import { ownSetup } from './browser/threads.ts';
import { HubThread } from './hub.ts';

expose(new HubThread(new Vault(secretStore(ownSetup().seat as string))));
