/** Times the kernels against BigInt inside a browser worker, and posts one report. */
import { times } from '../src/codec/lists.ts';
import { createEngine } from '../src/kernel/index.ts';
import type { Engine, KernelName, Power } from '../src/math/engine.ts';
import { twoTo } from '../src/math/integers.ts';
import { Rng, SEED_BYTES } from '../src/math/rng.ts';

/** Milliseconds for one operation with both lanes full, at best over all rounds. */
export interface Timing {
  /** On the kernel that the browser picks. */
  readonly wasmMs: number;
  readonly bigintMs: number;
  readonly extmulMs: number;
  /** bigintMs / wasmMs. */
  readonly ratio: number;
}

export interface KernelReport {
  /** Screening: a different 2048-bit modulus each time, and a 1024-bit exponent. */
  readonly A: Timing & { readonly base2: Timing };
  /** Encryption: modulo N² of 4096 bits, with a 2048-bit exponent. */
  readonly B: Timing;
  /** A decryption share: the same modulus, with a 4200-bit exponent. */
  readonly C: Timing;
  readonly kernel: KernelName;
}

export type KernelMessage = { readonly report: KernelReport } | { readonly error: string };

/** The first rounds warm the compilers up, and the best of the rest is the least disturbed. */
const ROUNDS = 12;

const rng = new Rng(new Uint8Array(SEED_BYTES));

function oddNumber(bits: number): bigint {
  return rng.below(twoTo(bits)) | twoTo(bits - 1) | 1n;
}

function rounded(value: number): number {
  return Number(value.toFixed(2));
}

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
  return {
    wasmMs: rounded(best.wasm),
    bigintMs: rounded(best.bigint),
    extmulMs: rounded(best.extmul),
    ratio: rounded(best.bigint / best.wasm),
  };
}

async function measureAll(): Promise<KernelReport> {
  const engines = {
    wasm: await createEngine(),
    bigint: await createEngine({ kernel: 'bigint' }),
    extmul: await createEngine({ kernel: 'extmul' }),
  };
  const screening = times(8, (): Power => {
    const modulus = oddNumber(2048);
    return { base: rng.below(modulus), exponent: oddNumber(1024), modulus };
  });
  const baseTwo = screening.map((power) => ({ ...power, base: 2n }));
  const modulus = oddNumber(2048);
  const paillier = (exponentBits: number): Power[] =>
    times(2, () => {
      const base = rng.below(modulus * modulus);
      return { base, exponent: oddNumber(exponentBits), modulus, squared: true };
    });
  return {
    A: { ...(await measure(engines, screening)), base2: await measure(engines, baseTwo) },
    B: await measure(engines, paillier(2048)),
    C: await measure(engines, paillier(4200)),
    kernel: engines.wasm.kernel,
  };
}

measureAll().then(
  (report) => postMessage({ report } satisfies KernelMessage),
  (error: unknown) => postMessage({ error: String(error) } satisfies KernelMessage),
);
