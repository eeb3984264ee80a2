import { availableParallelism } from 'node:os';
import { engineOnCores, type RunningEngine } from '../engines.ts';
import type { EngineWorker } from '../pool.ts';
import { startThread } from './threads.ts';

/** The fastest engine that Node has, on that many cores. Stop it, or the process will not end. */
export function startNodeEngine(cores: number = availableParallelism()): Promise<RunningEngine> {
  return engineOnCores(cores, () => startThread<EngineWorker>('engine'));
}
