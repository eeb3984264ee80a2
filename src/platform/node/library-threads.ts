import { availableParallelism } from 'node:os';
import type { EngineWorker } from '../pool.ts';
import type { Thread } from '../thread.ts';
import { startThread } from './threads.ts';

// The library's threads in Node. Its browser build has ../browser/library-threads.ts in their place.

export const usualThreads: () => number = availableParallelism;

export function startEngineThread(): Thread<EngineWorker> {
  return startThread('engine', undefined, { background: true });
}
