import { join } from 'node:path';
import { type Browser, chromium, firefox } from 'playwright-core';
import { chromiumLaunchOptions, firefoxLaunchOptions } from '../scripts/browser.ts';
import { dist } from '../scripts/paths.mjs';
import { startServer } from '../signaling-server/server.ts';
import { at } from '../src/codec/lists.ts';
import { searchShape } from '../src/keys/search-shape.ts';
import {
  batchesNeeded,
  type Case,
  type Expectation,
  expectationOf,
  inTurns,
  mean,
  total,
} from './luck.ts';
import type { Options } from './options.ts';
import type { TabMemory } from './tab-memory.ts';
import { meetInTabs, type TabsTrial } from './tabs.ts';

const USUAL_RUNS = 10;

export interface TabsReport extends Expectation {
  readonly kernel: string | undefined;
  /** See `TabMemory`. Measured for Chromium on Linux only. */
  readonly peakTabMegabytes: number | undefined;
  readonly peakResidentMegabytes: number | undefined;
}

function launch(name: Options['browser']): Promise<Browser> {
  if (name === 'chromium') return chromium.launch(chromiumLaunchOptions());
  const options = firefoxLaunchOptions();
  if (!options) throw new Error('No Firefox was found: install it, or set KEYMOOT_FIREFOX.');
  return firefox.launch(options);
}

/** Starts a server and a browser, and lends `work` their ceremonies at any round trip. */
export async function withTabs<T>(
  options: Options,
  work: (caseAt: (delay: number) => Case<TabsTrial>) => Promise<T>,
  built = dist,
): Promise<T> {
  const { parties, threshold, bits, kernel, runs = USUAL_RUNS } = options;
  const meeting = { parties, threshold, bits, kernel, countsRounds: options.delay > 0 };
  const browser = await launch(options.browser);
  const server = await startServer({ port: 0, host: '127.0.0.1', appDir: join(built, 'app') });
  try {
    return await work((delay) => ({
      label: `${parties} tabs${delay > 0 ? `, ${delay} ms apart` : ''}`,
      meanCandidates: searchShape(parties, bits).meanCandidates,
      searches: runs,
      run: (limit) => meetInTabs(browser, server.url, { ...meeting, delay }, limit),
    }));
  } finally {
    await browser.close();
    await server.close();
  }
}

export function tabsReport(trials: readonly TabsTrial[], meanCandidates: number): TabsReport {
  const peak = (kind: keyof TabMemory): number | undefined =>
    Math.max(...trials.map(({ memory }) => memory?.[kind] ?? 0)) / 1e6 || undefined;
  return {
    kernel: at(trials, 0).kernel,
    ...expectationOf(trials, meanCandidates),
    peakTabMegabytes: peak('own'),
    peakResidentMegabytes: peak('resident'),
  };
}

/** Rounds lie on a line in the number of batches, and two ceremonies of unlike length settle it. */
function roundsOf(trials: readonly TabsTrial[], expectedBatches: number): object {
  const points = trials.flatMap(({ marks, rounds }) =>
    rounds ? [{ x: marks.length, y: rounds }] : [],
  );
  const [x0, y0] = [mean(points, ({ x }) => x), mean(points, ({ y }) => y)];
  const perBatch =
    total(points, ({ x, y }) => (x - x0) * (y - y0)) / total(points, ({ x }) => (x - x0) ** 2);
  const fixed = y0 - perBatch * x0;
  return { fixed, perBatch, expected: fixed + perBatch * expectedBatches };
}

/** From the last acceptance to the signed key. A delay takes turns with none, for a ratio. */
export async function benchCeremony(options: Options): Promise<object> {
  const { browser, parties, bits, delay } = options;
  const { meanCandidates } = searchShape(parties, bits);
  const delays = delay > 0 ? [0, delay] : [0];
  const trials = await withTabs(options, (caseAt) => inTurns(delays.map(caseAt)));
  const reports = trials.map((made) => tabsReport(made, meanCandidates));
  const [near, far] = [at(reports, 0), reports[1]];
  if (!far) return { browser, parties, bits, ...near };
  const batches = batchesNeeded(meanCandidates, near.candidatesPerBatch);
  return {
    browser,
    parties,
    bits,
    noDelay: near,
    delayed: { delay, ...far },
    timesAsLong: far.expectedSeconds / near.expectedSeconds,
    rounds: roundsOf(trials.flat(), batches.expected),
  };
}
