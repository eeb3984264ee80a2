import { createEngine } from '../src/kernel/index.ts';
import { exposeToParent } from './node/threads.ts';
import { offerEngine } from './pool.ts';

exposeToParent(offerEngine(createEngine()));
