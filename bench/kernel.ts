import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { build } from 'vite';
import { chromiumLaunchOptions } from '../scripts/browser.ts';
import type { Power } from '../src/math/engine.ts';
import type { KernelMessage, KernelReport } from './kernel-worker.ts';
import { ROUNDS, workloads } from './kernel-workloads.ts';
import { askPython } from './python.ts';

/** Playwright answers every request to this origin, so nothing listens there. */
const ORIGIN = 'http://127.0.0.1';
const WORKER_PATH = '/worker.js';

/** A cross-origin isolated page gets a finer clock. */
const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

async function bundleWorker(): Promise<string> {
  const entry = fileURLToPath(new URL('kernel-worker.ts', import.meta.url));
  const built = await build({
    configFile: false,
    logLevel: 'error',
    build: { write: false, lib: { entry, formats: ['es'] } },
  });
  const [bundle] = [built].flat();
  if (!bundle || !('output' in bundle)) throw new Error('Vite did not bundle the worker.');
  return bundle.output[0].code;
}

/** Runs in the page. */
function firstMessageOf(path: string): Promise<KernelMessage> {
  return new Promise((resolve) => {
    const worker = new Worker(path, { type: 'module' });
    worker.addEventListener('message', (event) => resolve(event.data));
    worker.addEventListener('error', (event) =>
      resolve({ error: event.message ?? 'The worker did not load.' }),
    );
  });
}

/** Times the kernels and BigInt, turn by turn in one Chromium worker. Throws if they disagree. */
async function inChromium(): Promise<KernelReport> {
  const script = await bundleWorker();
  const browser = await chromium.launch(chromiumLaunchOptions());
  try {
    const page = await browser.newPage();
    await page.route(`${ORIGIN}/**`, (route) => {
      const content = route.request().url().endsWith(WORKER_PATH)
        ? { contentType: 'text/javascript', body: script }
        : { contentType: 'text/html', body: '<!doctype html>' };
      return route.fulfill({ ...content, headers: ISOLATION });
    });
    await page.goto(ORIGIN);
    const message = await page.evaluate(firstMessageOf, WORKER_PATH);
    if ('error' in message) throw new Error(message.error);
    return message.report;
  } finally {
    await browser.close();
  }
}

function onGmp(batch: readonly Power[]): { ms: number; results: string[]; version: string } {
  const powers = batch.map(({ base, exponent, modulus, squared }) => [
    base,
    exponent,
    squared ? modulus * modulus : modulus,
  ]);
  return askPython('gmp_powers.py', { powers, rounds: ROUNDS });
}

/** GMP runs before the browser and after it, and the better time counts. */
export async function benchKernel(): Promise<object> {
  const before = Object.entries(workloads()).map(([name, batch]) => ({
    name,
    batch,
    first: onGmp(batch),
  }));
  const { kernel, timings } = await inChromium();
  const rows = before.map(({ name, batch, first }) => {
    const timing = timings[name];
    if (timing?.results !== String(first.results)) throw new Error(`GMP disagrees on ${name}.`);
    const { wasmMs, extmulMs, bigintMs } = timing;
    const gmpMs = Math.min(first.ms, onGmp(batch).ms);
    const ratios = { timesBigint: bigintMs / wasmMs, timesGmp: gmpMs / wasmMs };
    return [name, { wasmMs, extmulMs, bigintMs, gmpMs, ...ratios }];
  });
  return { kernel, gmp: before[0]?.first.version, ...Object.fromEntries(rows) };
}
