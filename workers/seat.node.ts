import { type MessagePort, workerData } from 'node:worker_threads';
import { wrap } from 'comlink';
import type { Store } from '../src/files/store.ts';
import { Vault } from '../src/files/vault.ts';
import { startEngine } from './node/engine.ts';
import { endpointOf, exposeToParent } from './node/threads.ts';
import { SeatThread } from './seat.ts';

const { cores, storePort } = workerData as { cores: number; storePort: MessagePort };
const store = wrap<Store>(endpointOf(storePort));
const engine = startEngine(cores).then((started) => started.engine);

exposeToParent(new SeatThread(new Vault(store), engine));
