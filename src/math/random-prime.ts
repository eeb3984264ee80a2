import { times } from '../codec/lists.ts';
import type { Engine } from './engine.ts';
import { gcd } from './euclid.ts';
import { twoTo } from './integers.ts';
import { primesBelow, productOf } from './primes.ts';
import type { Rng } from './rng.ts';

/** A composite passes a round with probability at most 1/4, so all of them with at most 2^−128. */
const ROUNDS = 64;
/** A candidate is ruled out sooner by a gcd with the primes below this than by a power. */
const SIEVE_BOUND = 4096;
const CANDIDATES_AT_ONCE = 16;

/** For each p ≡ 3 mod 4, whether it passes Miller and Rabin's test: a^((p−1)/2) = ±1 for a random a. */
async function passOneRound(engine: Engine, rng: Rng, ps: readonly bigint[]): Promise<boolean[]> {
  const results = await engine.pow(
    ps.map((p) => ({ base: 2n + rng.below(p - 3n), exponent: p >> 1n, modulus: p })),
  );
  return results.map((result, i) => result === 1n || result + 1n === ps[i]);
}

/** Uniform among the primes ≡ 3 mod 4 of this length whose top two bits are set. */
export async function randomPrime(engine: Engine, rng: Rng, bits: number): Promise<bigint> {
  const smallPrimes = productOf(primesBelow(SIEVE_BOUND));
  const draw = (): bigint => {
    for (;;) {
      const p = (3n * twoTo(bits - 2) + rng.below(twoTo(bits - 2))) | 3n;
      if (gcd(p, smallPrimes % p) === 1n) return p;
    }
  };
  for (;;) {
    const candidates = times(CANDIDATES_AT_ONCE, draw);
    const passed = await passOneRound(engine, rng, candidates);
    const p = candidates[passed.indexOf(true)];
    if (p === undefined) continue;
    const again = times(ROUNDS, () => p);
    if ((await passOneRound(engine, rng, again)).every(Boolean)) return p;
  }
}
