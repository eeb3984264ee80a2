import { expose } from 'comlink';
import { secretStore } from '../src/platform/browser/secret-stores.ts';
import { ownSetup } from '../src/platform/browser/threads.ts';
import { HubThread } from '../src/services/seat/hub.ts';
import { Vault } from '../src/storage/vault.ts';

expose(new HubThread(new Vault(secretStore(ownSetup().seat as string))));
