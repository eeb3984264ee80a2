import { expose } from 'comlink';
import { createEngine } from '../src/kernel/index.ts';
import { ownSetup } from './browser/threads.ts';
import { offerEngine } from './pool.ts';

expose(offerEngine(createEngine({ kernel: ownSetup().kernel })));
