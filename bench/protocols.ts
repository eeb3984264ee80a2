import { settingsFor } from '../src/ceremony/choice.ts';
import { at } from '../src/codec/lists.ts';
import type { MultiplierName } from '../src/keys/terms.ts';
import { expectationOf, inTurns } from './luck.ts';
import type { Options } from './options.ts';
import { compareTests } from './primality.ts';
import { simulateCase } from './simulate.ts';

/** The first is the one that the rest are compared with. The slow ones follow fewer searches. */
const CASES: readonly { multiplier: MultiplierName; parties: number; searches: number }[] = [
  { multiplier: 'shamir', parties: 3, searches: 5 },
  { multiplier: 'replicated', parties: 3, searches: 3 },
  { multiplier: 'lattice', parties: 2, searches: 3 },
  { multiplier: 'ot', parties: 2, searches: 2 },
];

/** The two tests, and then each multiplier against three holders with Shamir, taking turns. */
export async function benchProtocols({ bits, runs }: Options): Promise<object> {
  const tests = await compareTests(bits);
  console.error(`The tests: ${JSON.stringify(tests)}`);
  const cases = CASES.map(({ multiplier, parties, searches }) =>
    simulateCase(settingsFor({ multiplier, parties, bits }), runs ?? searches),
  );
  const expected = (await inTurns(cases)).map((trials, i) =>
    expectationOf(trials, at(cases, i).meanCandidates),
  );
  const multipliers = CASES.map(({ multiplier, parties }, i) => {
    const timesShamir = at(expected, i).expectedSeconds / at(expected, 0).expectedSeconds;
    return [multiplier, { parties, ...at(expected, i), timesShamir }];
  });
  return { bits, multipliers: Object.fromEntries(multipliers), tests };
}
