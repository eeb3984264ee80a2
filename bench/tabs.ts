import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page } from 'playwright-core';
import { acceptAll, enter, type Figures, host, keyMade, press } from '../e2e/steps.ts';
import { at, oneTo } from '../src/codec/lists.ts';
import { Latency } from './latency.ts';
import { mean, type Trial } from './luck.ts';
import { type Mark, overhear, takeMark } from './overhear.ts';
import { type TabMemory, watchTabs } from './tab-memory.ts';

export interface Meeting {
  readonly parties: number;
  readonly threshold?: number;
  readonly bits: number;
  /** The round trip between tabs, in milliseconds. */
  readonly delay: number;
  /** The best kernel allowed. */
  readonly kernel: string;
  readonly countsRounds: boolean;
}

export interface TabsTrial extends Trial {
  readonly kernel?: string;
  readonly rounds?: number;
  readonly memory?: TabMemory;
}

/** READY and the signatures come after the transcript. */
const LAST_ROUNDS = 2;
/** People take longer than this to compare the words, and workers warm up meanwhile. */
const LOBBY_MS_PER_TAB = 1500;
/** Many tabs on few cores are slow to answer a click. */
const STEP_TIMEOUT_MS = 120_000;
/** A ceremony that ends no batch for this long has failed, or is back in its lobby. */
const STALL_MS = 120_000;

async function gather(pages: readonly Page[], url: string, meeting: Meeting): Promise<void> {
  const withKernel = (address: string): string =>
    Object.assign(new URL(address), { search: `kernel=${meeting.kernel}` }).href;
  const first = at(pages, 0);
  await first.goto(withKernel(url));
  const link = withKernel(await host(first, 'Holder 1', meeting));
  for (const [i, page] of pages.slice(1).entries()) await enter(page, link, `Holder ${i + 2}`);
  await first.waitForTimeout(LOBBY_MS_PER_TAB * pages.length);
}

/** Waits inside the page first, since Playwright's polling would take the search's cores. */
async function keyAwaited(page: Page): Promise<Figures> {
  await page.evaluate(
    () =>
      new Promise((resolve) => {
        new MutationObserver(() => document.querySelector('[data-figures]') && resolve(0)).observe(
          document.body,
          { childList: true, subtree: true },
        );
        if (document.querySelector('[data-figures]')) resolve(0);
      }),
  );
  return keyMade(page);
}

async function roundsSeenBy(page: Page): Promise<number> {
  const [transcript] = await Promise.all([
    page.waitForEvent('download'),
    press(page, 'Download the transcript'),
  ]);
  return JSON.parse(readFileSync(await transcript.path(), 'utf8')).chains[0].length + LAST_ROUNDS;
}

async function failOnStall(page: Page, marks: readonly Mark[]): Promise<never> {
  for (let seen = -1; seen < marks.length; await sleep(STALL_MS, undefined, { ref: false })) {
    seen = marks.length;
  }
  throw new Error(`The ceremony stalled on this page:\n${await page.locator('body').innerText()}`);
}

/** One ceremony in real tabs over WebRTC, which is stopped if its search passes `limit` candidates. */
export async function meetInTabs(
  browser: Browser,
  url: string,
  meeting: Meeting,
  limit: number,
): Promise<TabsTrial> {
  const pages: Page[] = [];
  const latency = new Latency(meeting.delay);
  try {
    for (const _ of oneTo(meeting.parties)) pages.push(await browser.newPage());
    for (const page of pages) page.setDefaultTimeout(STEP_TIMEOUT_MS);
    if (meeting.delay > 0) for (const page of pages) await latency.impose(page);
    const first = at(pages, 0);
    await first.addInitScript(overhear);
    const marks: Mark[] = [];
    const enough = new Promise<undefined>((resolve) => {
      first.on('console', (message) => {
        const mark = takeMark(marks, message.text());
        if (mark && marks.length > 1 && mark.candidates >= limit) resolve(undefined);
      });
    });
    await gather(pages, url, meeting);
    const peaks =
      browser.browserType().name() === 'chromium' ? await watchTabs(browser) : undefined;
    await acceptAll(pages);
    const everyone = await Promise.race([
      Promise.all(pages.map(keyAwaited)),
      enough,
      failOnStall(first, marks),
    ]);
    const memory = peaks?.();
    if (!everyone) return { marks: [...marks], memory };
    return {
      marks,
      memory,
      whole: {
        seconds: Math.max(...everyone.map(({ seconds }) => seconds)),
        bytes: mean(everyone, ({ bytesSent }) => bytesSent),
      },
      kernel: [...new Set(everyone.map(({ kernel }) => kernel))].join(' and '),
      rounds: meeting.countsRounds ? await roundsSeenBy(first) : undefined,
    };
  } finally {
    for (const page of pages) await page.close();
    latency.close();
  }
}
