import type { Engine } from '../../src/math/engine.ts';
import { engineOnCores } from '../engines.ts';
import type { EngineWorker } from '../pool.ts';
import { ownSetup, threadOf } from './threads.ts';

/** For use inside a worker. The pool's threads are its children, and end when it does. */
export async function startEngine(): Promise<Engine> {
  const { cores = 1, kernel } = ownSetup();
  const name = JSON.stringify({ kernel });
  const start = (): Worker =>
    new Worker(new URL('../engine.browser.ts', import.meta.url), { type: 'module', name });
  return (await engineOnCores(cores, () => threadOf<EngineWorker>(start()), { kernel })).engine;
}
