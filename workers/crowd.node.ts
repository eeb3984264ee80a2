import { workerData } from 'node:worker_threads';
import { startNodeEngine } from '../src/platform/node/engine.ts';
import { exposeToParent } from '../src/platform/node/threads.ts';
import { CrowdThread } from '../src/services/seat/crowd.ts';

const { holders, cores } = workerData as { holders: number[]; cores: number };
const engine = startNodeEngine(cores).then((started) => started.engine);

exposeToParent(new CrowdThread(holders, engine));
