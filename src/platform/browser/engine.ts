import { wrap } from 'comlink';
import type { Engine } from '../../math/engine.ts';
import { engineOnCores } from '../engines.ts';
import type { EngineWorker } from '../pool.ts';
import { Thread } from '../thread.ts';
import { ownSetup } from './threads.ts';

/** Hands the page a port, behind which it starts a worker that ends when this one does. */
function askForThread(): Thread<EngineWorker> {
  const { port1, port2 } = new MessageChannel();
  self.postMessage(null, { transfer: [port2] });
  return new Thread(wrap<EngineWorker>(port1), () => port1.close());
}

/** For use inside a worker that the page started with `withEngines`. */
export async function startWorkerEngine(): Promise<Engine> {
  const { cores = 1, kernel } = ownSetup();
  return (await engineOnCores(cores, askForThread, { kernel })).engine;
}
