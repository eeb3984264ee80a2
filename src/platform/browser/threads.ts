import { wrap } from 'comlink';
import type { KernelName } from '../../math/engine.ts';
import { Thread } from '../thread.ts';

/** What a worker needs before its first call. It travels as the worker's name. */
export interface WorkerSetup {
  readonly cores?: number;
  readonly kernel?: KernelName;
  readonly seat?: string;
}

export function ownSetup(): WorkerSetup {
  return JSON.parse(self.name) as WorkerSetup;
}

export function threadOf<T>(worker: Worker): Thread<T> {
  const thread = new Thread(wrap<T>(worker), () => worker.terminate());
  worker.addEventListener('error', () => thread.markDead());
  return thread;
}
