import { expose } from 'comlink';
import { createEngine } from '../src/kernel/index.ts';
import { ownSetup } from '../src/platform/browser/threads.ts';
import { offerEngine } from '../src/platform/pool.ts';

const engine = offerEngine(createEngine({ kernel: ownSetup().kernel }));

expose(engine);
// The page passes on a port when the engine is for another worker.
addEventListener('message', ({ ports: [port] }) => port && expose(engine, port));
