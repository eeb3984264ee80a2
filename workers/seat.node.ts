import { workerData } from 'node:worker_threads';
import { memoryStore } from '../src/files/store.ts';
import { Vault } from '../src/files/vault.ts';
import { startEngine } from './node/engine.ts';
import { exposeToParent } from './node/threads.ts';
import { SeatThread } from './seat.ts';

const { cores } = workerData as { cores: number };
const engine = startEngine(cores).then((started) => started.engine);

exposeToParent(new SeatThread(new Vault(memoryStore()), engine));
