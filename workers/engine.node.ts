import { createEngine } from '../src/kernel/index.ts';
import { exposeToParent } from '../src/platform/node/threads.ts';
import { offerEngine } from '../src/platform/pool.ts';

exposeToParent(offerEngine(createEngine()));
