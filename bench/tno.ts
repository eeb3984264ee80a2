import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../scripts/paths.mjs';
import { settingsFor } from '../src/ceremony/choice.ts';
import { at } from '../src/codec/lists.ts';
import { searchShape } from '../src/keys/search-shape.ts';
import { tabsReport, withTabs } from './ceremony.ts';
import { expectationOf, inTurns, mean } from './luck.ts';
import type { Options } from './options.ts';
import { python } from './python.ts';
import { type Simulated, simulateCase } from './simulate.ts';
import type { TabsTrial } from './tabs.ts';

const PARTIES = 3;
/** Its trial-division bound and batch size. */
const PRIME_THRESHOLD = 20_000;
const BATCH = 1000;
/** Its rate is steady long before this, and its expected time follows from the rate. */
const CAP_SECONDS = 25;
/** A shared machine's speed drifts, so TNO and Keymoot take turns. */
const TURNS = 4;

interface TnoRate {
  readonly candidatesPerSecond: number;
  readonly expectedSeconds: number;
}

function measureTno(bits: number): TnoRate {
  console.error(`TNO: searching for up to ${CAP_SECONDS} s`);
  const driver = join(root, 'bench', 'python', 'tno_keygen.py');
  const args = [bits, PRIME_THRESHOLD, BATCH, '--cap', CAP_SECONDS, '--tuned'].map(String);
  const printed = execFileSync(python, [driver, ...args], { encoding: 'utf8' });
  const report = JSON.parse(printed) as { candidates_per_s: number; expected_wall_s: number };
  if (!report.expected_wall_s) throw new Error('TNO ended no batch in that time.');
  console.error(`TNO: ${report.expected_wall_s} s expected`);
  return { candidatesPerSecond: report.candidates_per_s, expectedSeconds: report.expected_wall_s };
}

/** Three tabs, and `keymoot simulate`, against three processes of TNO's key generation, tuned. */
export async function benchAgainstTno(options: Options): Promise<object> {
  const { bits } = options;
  const { meanCandidates } = searchShape(PARTIES, bits);
  const tnoRates: TnoRate[] = [];
  const trials: (TabsTrial & Simulated)[][] = [[], []];
  await withTabs({ ...options, parties: PARTIES, delay: 0 }, async (caseAt) => {
    const searches = caseAt(0).searches / TURNS;
    const byCommand = simulateCase(settingsFor({ parties: PARTIES, bits }), searches);
    while (tnoRates.length < TURNS) {
      tnoRates.push(measureTno(bits));
      const made = await inTurns<TabsTrial & Simulated>([{ ...caseAt(0), searches }, byCommand]);
      for (const [i, some] of made.entries()) at(trials, i).push(...some);
    }
  });
  const tno: TnoRate = {
    candidatesPerSecond: mean(tnoRates, (rate) => rate.candidatesPerSecond),
    expectedSeconds: mean(tnoRates, (rate) => rate.expectedSeconds),
  };
  const tabs = tabsReport(at(trials, 0), meanCandidates);
  const simulate = expectationOf(at(trials, 1), meanCandidates);
  const startUps = at(trials, 1).flatMap(({ startUpSeconds }) => startUpSeconds ?? []);
  const startUpSeconds = mean(startUps, Number);
  return {
    tno,
    tabs: { ...tabs, timesFaster: tno.expectedSeconds / tabs.expectedSeconds },
    // TNO's clock starts once its processes have loaded, so the first ratio is the like-for-like one.
    simulate: {
      ...simulate,
      timesFaster: tno.expectedSeconds / simulate.expectedSeconds,
      startUpSeconds,
      timesFasterWithStartUp: tno.expectedSeconds / (simulate.expectedSeconds + startUpSeconds),
    },
  };
}
