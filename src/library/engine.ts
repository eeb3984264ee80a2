import { KeymootError } from '../codec/error.ts';
import { countingEngine } from '../math/counting-engine.ts';
import type { Engine, KernelName } from '../math/engine.ts';
import { engineOnCores, type RunningEngine } from '../platform/engines.ts';
import { startEngineThread, usualThreads } from '../platform/node/library-threads.ts';

/** Any delay will do: the timer only keeps Node alive while the threads work. */
const HOLD_MS = 2 ** 30;

export interface Working {
  /** Called as exponentiations finish. `total` grows if the work has several stages. */
  onProgress?(done: number, total: number): void;
}

export interface EngineFacts {
  /** `fma` and `extmul` are WebAssembly. `bigint` is the slow way, where that is forbidden. */
  readonly kernel: KernelName;
  /** Whether the work is off the calling thread. */
  readonly workers: boolean;
}

let running: Promise<RunningEngine & EngineFacts> | undefined;
let kernelInUse: KernelName = 'bigint';

function started(threads = usualThreads()): Promise<RunningEngine & EngineFacts> {
  running ??= start(threads);
  return running;
}

/** It starts on first use, so that loading a key starts no threads. */
const shared: Engine = {
  get kernel() {
    return kernelInUse;
  },
  pow: async (batch) => held((await started()).engine.pow(batch)),
  trialDivide: async (batch) => held((await started()).engine.trialDivide(batch)),
};

async function start(threads: number): Promise<RunningEngine & EngineFacts> {
  try {
    const pool = await held(engineOnCores(threads, startEngineThread));
    kernelInUse = pool.engine.kernel;
    return { ...pool, kernel: kernelInUse, workers: threads > 1 };
  } catch (error) {
    // A page's policy may forbid workers, and a bundler for Node may leave their file behind.
    if (threads > 1) return start(1);
    throw error;
  }
}

/** The threads do not keep a process alive, so that nobody has to stop them. */
function held<T>(work: Promise<T>): Promise<T> {
  const timer = setInterval(() => {}, HOLD_MS);
  return work.finally(() => clearInterval(timer));
}

/**
 * Starts the engine ahead of need, and says what it runs on. Left alone, it starts on first use,
 * with a thread for each core. With `threads: 1` it computes on the calling thread.
 * @throws KeymootError if `threads` is not a count, or is given once the engine has started.
 */
export async function startEngine({ threads }: { threads?: number } = {}): Promise<EngineFacts> {
  if (threads !== undefined && (!Number.isInteger(threads) || threads < 1)) {
    throw new KeymootError('The number of threads is a whole number, and at least 1.');
  }
  if (running && threads !== undefined) {
    throw new KeymootError('The engine has started already, so its threads cannot be chosen now.');
  }
  const { kernel, workers } = await started(threads);
  return { kernel, workers };
}

/**
 * The one engine that every key shares.
 * @internal
 */
export function engineFor({ onProgress }: Working = {}): Engine {
  return onProgress ? countingEngine(shared, ({ done, asked }) => onProgress(done, asked)) : shared;
}
