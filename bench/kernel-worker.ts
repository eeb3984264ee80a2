/** Times the kernels against BigInt inside a browser worker, on each workload that it is asked for. */
import { createEngine } from '../src/kernel/index.ts';
import type { Engine, KernelName, Power } from '../src/math/engine.ts';
import { ROUNDS, workloads } from './kernel-workloads.ts';

/** Milliseconds for one operation with both lanes full, at best over all rounds. */
export interface Timing {
  /** On the kernel that the browser picks. */
  readonly wasmMs: number;
  readonly bigintMs: number;
  readonly extmulMs: number;
  /** What all three gave, in decimal with commas between. */
  readonly results: string;
}

export type KernelMessage = (Timing & { readonly kernel: KernelName }) | { readonly error: string };

/** The engines take turns, so that whatever else the machine is doing slows them alike. */
async function measure(
  engines: Readonly<Record<'wasm' | 'bigint' | 'extmul', Engine>>,
  batch: readonly Power[],
): Promise<Timing> {
  const best = { wasm: Infinity, bigint: Infinity, extmul: Infinity };
  const expected = String(await engines.bigint.pow(batch));
  for (let round = 0; round < ROUNDS; round++) {
    for (const name of ['wasm', 'bigint', 'extmul'] as const) {
      const start = performance.now();
      const results = await engines[name].pow(batch);
      best[name] = Math.min(best[name], (performance.now() - start) / batch.length);
      if (String(results) !== expected) {
        throw new Error(`The ${engines[name].kernel} kernel disagrees with BigInt.`);
      }
    }
  }
  return { wasmMs: best.wasm, bigintMs: best.bigint, extmulMs: best.extmul, results: expected };
}

const starting = Promise.all([
  createEngine(),
  createEngine({ kernel: 'bigint' }),
  createEngine({ kernel: 'extmul' }),
]);

async function answer(workload: string): Promise<KernelMessage> {
  const [wasm, bigint, extmul] = await starting;
  const timing = await measure({ wasm, bigint, extmul }, workloads()[workload] ?? []);
  return { ...timing, kernel: wasm.kernel };
}

addEventListener('message', ({ data }) => {
  answer(data).then(
    (message) => postMessage(message),
    (error) => postMessage({ error: String(error) }),
  );
});
