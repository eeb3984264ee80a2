import { workerData } from 'node:worker_threads';
import { CrowdThread } from './crowd.ts';
import { startEngine } from './node/engine.ts';
import { exposeToParent } from './node/threads.ts';

const { holders, cores } = workerData as { holders: number[]; cores: number };
const engine = startEngine(cores).then((started) => started.engine);

exposeToParent(new CrowdThread(holders, engine));
