import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';
import { acceptAll, enter, type Figures, host, keyMade, press } from '../e2e/steps.ts';
import { chromiumLaunchOptions } from '../scripts/browser.ts';
import { dist } from '../scripts/paths.mjs';
import { startServer } from '../signaling-server/server.ts';
import { searchShape } from '../src/ceremony/shape.ts';
import { at, oneTo } from '../src/codec/lists.ts';
import { Latency } from './latency.ts';
import { type TabMemory, watchTabs } from './tab-memory.ts';

export interface CeremonyOptions {
  readonly runs: number;
  readonly parties: number;
  readonly bits: number;
  /** The round trip between tabs, in milliseconds. */
  readonly delay?: number;
}

export interface CeremonyReport extends CeremonyOptions {
  readonly kernel: string;
  readonly meanSeconds: number;
  readonly candidatesPerSecond: number;
  /** All but the search. */
  readonly fixedSeconds: number;
  /** The fixed time plus a search of mean length, which takes luck out of the figure. */
  readonly expectedSeconds: number;
  /** For a search of mean length. */
  readonly expectedMegabytesSentPerParty: number;
  /** The rounds of messages in a ceremony, on average. */
  readonly meanRounds: number;
  /** See `TabMemory`. Measured on Linux only. */
  readonly peakTabMegabytes?: number;
  readonly peakResidentMegabytes?: number;
}

type Run = Figures & { memory: TabMemory; rounds: number };

/** READY and the signatures come after the transcript. */
const LAST_ROUNDS = 2;
/** People take longer than this to compare the words, and workers warm up meanwhile. */
const LOBBY_MS = 1500;

async function oneCeremony(
  browser: Browser,
  url: string,
  { parties, bits, delay = 0 }: CeremonyOptions,
): Promise<Run> {
  const pages: Page[] = [];
  for (const _ of oneTo(parties)) pages.push(await browser.newPage());
  const latency = new Latency(delay);
  if (delay > 0) for (const page of pages) await latency.impose(page);
  const first = at(pages, 0);
  await first.goto(url);
  const link = await host(first, 'Holder 1', { parties, bits });
  for (const index of oneTo(parties).slice(1))
    await enter(at(pages, index - 1), link, `Holder ${index}`);
  await first.waitForTimeout(LOBBY_MS);
  const peaks = await watchTabs(browser);
  await acceptAll(pages);
  const everyone = await Promise.all(pages.map(keyMade));
  const memory = peaks();
  const [transcript] = await Promise.all([
    first.waitForEvent('download'),
    press(first, 'Download the transcript'),
  ]);
  const rounds =
    JSON.parse(readFileSync(await transcript.path(), 'utf8')).chains[0].length + LAST_ROUNDS;
  for (const page of pages) await page.close();
  latency.close();
  const slowest = everyone.reduce((a, b) => (b.seconds > a.seconds ? b : a));
  const bytesSent = everyone.reduce((total, figures) => total + figures.bytesSent, 0) / parties;
  return { ...slowest, bytesSent, memory, rounds };
}

/** Whole ceremonies in real tabs over WebRTC, from the last acceptance to the signed key. */
export async function benchCeremony(options: CeremonyOptions): Promise<CeremonyReport> {
  const server = await startServer({ port: 0, host: '127.0.0.1', appDir: join(dist, 'app') });
  const browser = await chromium.launch(chromiumLaunchOptions());
  const runs: Run[] = [];
  try {
    for (const number of oneTo(options.runs)) {
      const run = await oneCeremony(browser, server.url, options);
      console.error(`Run ${number}: ${run.candidates} candidates in ${run.seconds.toFixed(1)} s`);
      runs.push(run);
    }
  } finally {
    await browser.close();
    await server.close();
  }

  const total = (
    figure: 'seconds' | 'searchSeconds' | 'candidates' | 'bytesSent' | 'rounds',
  ): number => runs.reduce((sum, run) => sum + run[figure], 0);
  const peak = (kind: keyof TabMemory): number | undefined =>
    Math.max(...runs.map((run) => run.memory[kind])) / 1e6 || undefined;
  const { meanCandidates } = searchShape(options.parties, options.bits);
  const candidatesPerSecond = total('candidates') / total('searchSeconds');
  const fixedSeconds = (total('seconds') - total('searchSeconds')) / runs.length;
  return {
    runs: options.runs,
    parties: options.parties,
    bits: options.bits,
    delay: options.delay ?? 0,
    kernel: at(runs, 0).kernel,
    meanSeconds: total('seconds') / runs.length,
    candidatesPerSecond,
    fixedSeconds,
    expectedSeconds: fixedSeconds + meanCandidates / candidatesPerSecond,
    expectedMegabytesSentPerParty:
      ((total('bytesSent') / total('candidates')) * meanCandidates) / 1e6,
    meanRounds: total('rounds') / runs.length,
    peakTabMegabytes: peak('own'),
    peakResidentMegabytes: peak('resident'),
  };
}
