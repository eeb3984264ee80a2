// This build's ceremony against that of another checkout, which must have been built.
import { join, relative } from 'node:path';
import { builtCli, dist, root } from '../scripts/paths.mjs';
import { settingsFor } from '../src/ceremony/choice.ts';
import { at } from '../src/codec/lists.ts';
import { withTabs } from './ceremony.ts';
import { type Case, expectationOf, inTurns, type Trial } from './luck.ts';
import type { Options } from './options.ts';
import { simulateCase } from './simulate.ts';

const USUAL_RUNS = 4;

/** Three holders meet in tabs, and any other number in `keymoot simulate`. The two builds take turns. */
export async function benchBaseline(options: Options): Promise<object> {
  const { baseline, parties, threshold, bits, runs = USUAL_RUNS } = options;
  if (!baseline) throw new Error('Name the other checkout with --baseline.');
  const theirs = (path: string): string => join(baseline, relative(root, path));
  const settings = settingsFor({ parties, threshold, bits });
  const compare = async (cases: readonly Case<Trial>[]): Promise<object> => {
    const labelled = cases.map((one, i) => ({ ...one, label: i ? 'baseline' : 'this build' }));
    const both = (await inTurns(labelled)).map((trials) =>
      expectationOf(trials, at(cases, 0).meanCandidates),
    );
    const [now, before] = [at(both, 0), at(both, 1)];
    return { ...settings, now, before, timesAsLong: now.expectedSeconds / before.expectedSeconds };
  };
  if (parties !== 3) {
    return compare([builtCli, theirs(builtCli)].map((cli) => simulateCase(settings, runs, cli)));
  }
  return withTabs({ ...options, runs }, (ourCase) =>
    withTabs(
      { ...options, runs },
      (theirCase) => compare([ourCase(0), theirCase(0)]),
      theirs(dist),
    ),
  );
}
