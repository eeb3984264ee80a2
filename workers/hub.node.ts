import { type MessagePort, workerData } from 'node:worker_threads';
import { wrap } from 'comlink';
import { endpointOf, exposeToParent } from '../src/platform/node/threads.ts';
import { HubThread } from '../src/services/seat/hub.ts';
import type { Store } from '../src/storage/store.ts';
import { Vault } from '../src/storage/vault.ts';

const { storePort } = workerData as { storePort: MessagePort };

exposeToParent(new HubThread(new Vault(wrap<Store>(endpointOf(storePort)))));
