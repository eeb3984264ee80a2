import { times } from '../codec/lists.ts';
import { createEngine, type EngineOptions } from '../kernel/index.ts';
import type { Engine } from '../math/engine.ts';
import { type EngineWorker, poolEngine } from './pool.ts';
import type { Thread } from './thread.ts';

/** Past this, the work that cannot be split takes most of the time, and each thread costs memory. */
const MAX_THREADS = 8;

export interface RunningEngine {
  readonly engine: Engine;
  stop(): void;
}

/** An engine on that many cores. With one, it computes on the calling thread. */
export async function engineOnCores(
  cores: number,
  startThread: () => Thread<EngineWorker>,
  options?: EngineOptions,
): Promise<RunningEngine> {
  if (cores < 2) return { engine: await createEngine(options), stop: () => {} };
  const threads = times(Math.min(Math.floor(cores), MAX_THREADS), startThread);
  const stop = (): void => {
    for (const thread of threads) thread.terminate();
  };
  return { engine: await poolEngine(threads.map(asEngineWorker)), stop };
}

function asEngineWorker(thread: Thread<EngineWorker>): EngineWorker {
  return {
    kernel: () => thread.call((engine) => engine.kernel()),
    pow: (batch) => thread.call((engine) => engine.pow(batch)),
    trialDivide: (batch) => thread.call((engine) => engine.trialDivide(batch)),
  };
}
