// The r^N of a ciphertext: fresh, pooled or from a fixed base (Dahl's efficient implementation).
import { KeymootError } from '../codec/error.ts';
import { at } from '../codec/lists.ts';
import { type Engine, powers } from '../math/engine.ts';
import { hashToUnit } from '../math/hash-to.ts';
import { bitLength, twoTo } from '../math/integers.ts';
import { Rng } from '../math/rng.ts';
import { areUnitsModSquare, type PublicKey } from './public-key.ts';
import { modSquare } from './sharing.ts';

/** A supply of secret N-th powers modulo N², which are nearly all the work of encrypting. */
export interface Masks extends PublicKey {
  /** Whether each is r^N for a uniform r. Only such masks hide how a result was computed. */
  readonly uniform: boolean;
  /** Never gives the same one twice. */
  take(count: number): Promise<bigint[]>;
}

export function freshMasks(engine: Engine, { n }: PublicKey): Masks {
  return {
    n,
    uniform: true,
    take(count) {
      const rng = new Rng();
      const drawn = rng.manyBelow(n, count);
      const units = areUnitsModSquare({ n }, drawn) ? drawn : drawn.map(() => rng.unit(n));
      return engine.pow(units.map((r) => modSquare({ n }, r, n)));
    },
  };
}

/**
 * Damgård, Jurik and Nielsen's h_s^α, for h_s = (−x²)^N with a hashed x, and α 128 bits longer than
 * a factor of N. It assumes that such short exponents look like long ones, and its ciphertexts can
 * be told from ordinary ones.
 */
export function fixedBaseMasks(engine: Engine, { n }: PublicKey): Masks {
  const exponentBits = Math.ceil(bitLength(n) / 2) + 128;
  const x = hashToUnit(n, 'fixed base');
  let raised: Promise<[bigint]> | undefined;
  return {
    n,
    uniform: false,
    async take(count) {
      raised ??= powers(engine, [modSquare({ n }, n - ((x * x) % n), n)]);
      const [base] = await raised;
      const exponents = new Rng().manyBelow(twoTo(exponentBits), count);
      return engine.pow(
        exponents.map((alpha) => ({ ...modSquare({ n }, base, alpha), fixedBase: exponentBits })),
      );
    },
  };
}

/** Masks computed ahead of need. They stay in memory, since a saved copy could be used twice. */
export class MaskPool implements Masks {
  readonly n: bigint;
  readonly uniform: boolean;
  readonly #source: Masks;
  readonly #ready: bigint[] = [];

  constructor(source: Masks) {
    this.n = source.n;
    this.uniform = source.uniform;
    this.#source = source;
  }

  get size(): number {
    return this.#ready.length;
  }

  /** Computes that many more. */
  async fill(count: number): Promise<void> {
    checkCount(count);
    for (const mask of await this.#source.take(count)) this.#ready.push(mask);
  }

  /** Computes on the spot whatever the pool lacks. */
  async take(count: number): Promise<bigint[]> {
    checkCount(count);
    // They leave before the first wait, so callers that overlap never share one.
    const taken = this.#ready.splice(Math.max(0, this.size - count));
    if (taken.length === count) return taken;
    return taken.concat(await this.#source.take(count - taken.length));
  }
}

function checkCount(count: number): void {
  if (Number.isSafeInteger(count) && count >= 0) return;
  throw new KeymootError('A count of masks is a whole number that is not negative.');
}

/** Multiplies each value by a mask of its own. */
export async function masked(
  { n }: PublicKey,
  masks: Masks,
  values: readonly bigint[],
): Promise<bigint[]> {
  if (masks.n !== n) throw new KeymootError('The randomness was prepared for another key.');
  const square = n * n;
  const taken = await masks.take(values.length);
  return values.map((value, i) => (value * at(taken, i)) % square);
}
