// Plots how the candidates and the time of a ceremony vary, as Veugen, Attema and Spini do.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dist } from '../scripts/paths.mjs';
import { settingsFor } from '../src/ceremony/choice.ts';
import { oneTo } from '../src/codec/lists.ts';
import { figures, histograms } from './histogram.ts';
import { candidatesOf, expectationOf } from './luck.ts';
import type { Options } from './options.ts';
import { type Simulated, simulateCase } from './simulate.ts';

const USUAL_RUNS = 100;

/** Whole ceremonies by the built command. The plot is written after each, so it may be stopped. */
export async function benchSpread(options: Options): Promise<object> {
  const { parties, bits, runs = USUAL_RUNS, out = join(dist, 'spread.svg') } = options;
  const settings = settingsFor({ parties, bits });
  const { run, meanCandidates } = simulateCase(settings, runs);
  const trials: Simulated[] = [];
  const [candidates, seconds]: [number[], number[]] = [[], []];
  for (const number of oneTo(runs)) {
    const trial = await run(Infinity);
    trials.push(trial);
    candidates.push(candidatesOf(trial));
    seconds.push(trial.whole?.seconds ?? Number.NaN);
    console.error(`${number}: ${candidates.at(-1)} candidates in ${seconds.at(-1)?.toFixed(1)} s`);
    const title = `Number of ceremonies, out of ${number}, for a ${settings.threshold}-of-${parties} key of ${bits} bits`;
    writeFileSync(out, histograms(title, { Candidates: candidates, Seconds: seconds }));
  }
  return {
    plot: out,
    candidates: figures(candidates),
    seconds: figures(seconds),
    byTheGeometricLaw: expectationOf(trials, meanCandidates),
  };
}
