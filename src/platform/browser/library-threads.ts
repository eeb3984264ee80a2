import type { EngineWorker } from '../pool.ts';
import type { Thread } from '../thread.ts';
import { threadOf } from './threads.ts';

// Stands for ../node/library-threads.ts in the library's browser build.

/** Never one, which would mean the page's own thread. */
export function usualThreads(): number {
  return Math.max(2, globalThis.navigator?.hardwareConcurrency ?? 0);
}

export function startEngineThread(): Thread<EngineWorker> {
  return threadOf(
    new Worker(new URL('../../../workers/engine.browser.ts', import.meta.url), {
      type: 'module',
      name: '{}',
    }),
  );
}
