import { isMainThread, type MessagePort, parentPort, Worker } from 'node:worker_threads';
import { type Endpoint, expose, wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { enableRelaxedSimd } from '../../kernel/node.ts';
import { Thread } from '../thread.ts';
import { preventDeadlock } from './deadlock.ts';

if (isMainThread) {
  enableRelaxedSimd();
  preventDeadlock();
}

export const endpointOf = nodeEndpoint as unknown as (port: unknown) => Endpoint;

interface ThreadOptions {
  readonly transferList?: MessagePort[];
  /** The process may end while such a thread lives. */
  readonly background?: boolean;
}

/** Starts one of the built `*.node.js` workers, which lie beside this code. */
export function startThread<T>(
  name: 'engine' | 'seat' | 'hub' | 'adder' | 'crowd',
  workerData?: unknown,
  { transferList, background }: ThreadOptions = {},
): Thread<T> {
  const file = `./${name}.node.js`;
  // The parent's flags are for its own script: `--input-type`, for one, would stop a worker.
  const worker = new Worker(new URL(file, import.meta.url), {
    workerData,
    transferList,
    execArgv: [],
  });
  let isEnded = false;
  const thread = new Thread(wrap<T>(endpointOf(worker)), () => {
    isEnded = true;
    void worker.terminate();
  });
  worker.on('error', () => thread.markDead());
  // One that ends of its own accord raises no error.
  worker.on('exit', () => isEnded || thread.markDead());
  if (background) worker.unref();
  return thread;
}

export function exposeToParent(api: unknown): void {
  expose(api, endpointOf(parentPort));
}
