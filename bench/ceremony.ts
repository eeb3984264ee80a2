import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';
import { acceptAll, enter, type Figures, host, keyMade } from '../e2e/steps.ts';
import { chromiumLaunchOptions } from '../scripts/browser.ts';
import { dist } from '../scripts/paths.mjs';
import { startServer } from '../signaling-server/server.ts';
import { searchShape } from '../src/ceremony/shape.ts';
import { at, oneTo } from '../src/codec/lists.ts';

export interface CeremonyOptions {
  readonly runs: number;
  readonly parties: number;
  readonly bits: number;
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
  /** The most that any tab's process held, workers included. Measured on Linux only. */
  readonly peakTabMegabytes?: number;
}

/** People take longer than this to compare the words, and workers warm up meanwhile. */
const LOBBY_MS = 1500;

async function peakTabBytes(browser: Browser): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const peaks = processInfo
    .map(({ type, id }) => (type === 'renderer' ? `/proc/${id}/status` : ''))
    .filter((path) => existsSync(path))
    .map((path) => 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(path, 'utf8'))?.[1] ?? 0));
  return Math.max(0, ...peaks);
}

async function oneCeremony(
  browser: Browser,
  url: string,
  { parties, bits }: CeremonyOptions,
): Promise<Figures & { peakBytes: number }> {
  const pages: Page[] = [];
  for (const _ of oneTo(parties)) pages.push(await browser.newPage());
  const first = at(pages, 0);
  await first.goto(url);
  const link = await host(first, 'Holder 1', { parties, bits });
  for (const index of oneTo(parties).slice(1))
    await enter(at(pages, index - 1), link, `Holder ${index}`);
  await first.waitForTimeout(LOBBY_MS);
  await acceptAll(pages);
  const everyone = await Promise.all(pages.map(keyMade));
  const peakBytes = await peakTabBytes(browser);
  for (const page of pages) await page.close();
  const slowest = everyone.reduce((a, b) => (b.seconds > a.seconds ? b : a));
  const bytesSent = everyone.reduce((total, figures) => total + figures.bytesSent, 0) / parties;
  return { ...slowest, bytesSent, peakBytes };
}

/** Whole ceremonies in real tabs over WebRTC, from the last acceptance to the signed key. */
export async function benchCeremony(options: CeremonyOptions): Promise<CeremonyReport> {
  const server = await startServer({ port: 0, host: '127.0.0.1', appDir: join(dist, 'app') });
  const browser = await chromium.launch(chromiumLaunchOptions());
  const runs: (Figures & { peakBytes: number })[] = [];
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

  const total = (figure: 'seconds' | 'searchSeconds' | 'candidates' | 'bytesSent'): number =>
    runs.reduce((sum, run) => sum + run[figure], 0);
  const { meanCandidates } = searchShape(options.parties, options.bits);
  const candidatesPerSecond = total('candidates') / total('searchSeconds');
  const fixedSeconds = (total('seconds') - total('searchSeconds')) / runs.length;
  return {
    runs: options.runs,
    parties: options.parties,
    bits: options.bits,
    kernel: at(runs, 0).kernel,
    meanSeconds: total('seconds') / runs.length,
    candidatesPerSecond,
    fixedSeconds,
    expectedSeconds: fixedSeconds + meanCandidates / candidatesPerSecond,
    expectedMegabytesSentPerParty:
      ((total('bytesSent') / total('candidates')) * meanCandidates) / 1e6,
    peakTabMegabytes: Math.max(...runs.map((run) => run.peakBytes)) / 1e6 || undefined,
  };
}
