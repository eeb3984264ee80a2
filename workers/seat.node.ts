import { type MessagePort, workerData } from 'node:worker_threads';
import { wrap } from 'comlink';
import { startNodeEngine } from '../src/platform/node/engine.ts';
import { endpointOf, exposeToParent } from '../src/platform/node/threads.ts';
import { SeatThread } from '../src/services/seat/seat.ts';
import type { Store } from '../src/storage/store.ts';
import { Vault } from '../src/storage/vault.ts';

const { cores, storePort } = workerData as { cores: number; storePort: MessagePort };
const store = wrap<Store>(endpointOf(storePort));
const engine = startNodeEngine(cores).then((started) => started.engine);

exposeToParent(new SeatThread(new Vault(store), engine));
