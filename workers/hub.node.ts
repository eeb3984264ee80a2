import { type MessagePort, workerData } from 'node:worker_threads';
import { wrap } from 'comlink';
import type { Store } from '../src/files/store.ts';
import { Vault } from '../src/files/vault.ts';
import { HubThread } from './hub.ts';
import { endpointOf, exposeToParent } from './node/threads.ts';

const { storePort } = workerData as { storePort: MessagePort };

exposeToParent(new HubThread(new Vault(wrap<Store>(endpointOf(storePort)))));
