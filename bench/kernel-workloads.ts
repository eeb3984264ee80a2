import { times } from '../src/codec/lists.ts';
import type { Power } from '../src/math/engine.ts';
import { twoTo } from '../src/math/integers.ts';
import { Rng, SEED_BYTES } from '../src/math/rng.ts';

/** In one turn. The best of them is the least disturbed. */
export const ROUNDS = 3;

/** The same numbers at every call, in the browser and out of it. */
export function workloads(): Record<string, Power[]> {
  const rng = new Rng(new Uint8Array(SEED_BYTES));
  const oddNumber = (bits: number): bigint => rng.below(twoTo(bits)) | twoTo(bits - 1) | 1n;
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
  // A screen, an encryption, and a decryption share.
  return { A: screening, 'A with base 2': baseTwo, B: paillier(2048), C: paillier(4200) };
}
