import { chunks } from '../codec/lists.ts';
import type { Engine } from './engine.ts';

/** Enough to fill every lane of a pool, and few enough to finish in about a second on one core. */
const SLICE = 64;

export interface PowerCount {
  readonly done: number;
  /** Grows with each batch, since an engine cannot know what will be asked next. */
  readonly asked: number;
}

/**
 * An engine that reports how many powers it has finished. It waits for `report`, so a caller that
 * computes on its own thread can let other events in there.
 */
export function countingEngine(
  engine: Engine,
  report: (count: PowerCount) => void | Promise<void>,
): Engine {
  let [done, asked] = [0, 0];
  return {
    kernel: engine.kernel,
    trialDivide: (batch) => engine.trialDivide(batch),
    async pow(batch) {
      asked += batch.length;
      const waiting = chunks(batch, SLICE).entries();
      const results: bigint[][] = [];
      const drain = async (): Promise<void> => {
        for (const [place, slice] of waiting) {
          results[place] = await engine.pow(slice);
          done += slice.length;
          await report({ done, asked });
        }
      };
      // With two slices under way, no core idles while the last powers of one finish.
      await Promise.all([drain(), drain()]);
      return results.flat();
    },
  };
}
