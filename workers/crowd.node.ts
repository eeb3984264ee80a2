import { workerData } from 'node:worker_threads';
import { times } from '../src/codec/lists.ts';
import { memoryStore } from '../src/files/store.ts';
import { Vault } from '../src/files/vault.ts';
import { createEngine } from '../src/kernel/index.ts';
import { exposeToParent } from './node/threads.ts';
import { SeatThread } from './seat.ts';

const { seats } = workerData as { seats: number };
const engine = createEngine();

// Several seats of a rehearsal. They share a core, and each has its own store and secrets.
exposeToParent(times(seats, () => new SeatThread(new Vault(memoryStore()), engine)));
