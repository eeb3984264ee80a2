/** The one parameter set, for every number of parties. docs/protocol/multipliers.md derives it. */
import { bitLength, twoTo } from '../../math/integers.ts';
import { primesBelow, productOf } from '../../math/primes.ts';
import { SMALL_PRIME_LIMIT } from '../small-factors.ts';

export const MAX_LATTICE_PARTIES = 1024;

/** δ: the ring is Z_Q[X]/(X^δ + 1), and a plaintext has δ slots. */
export const DEGREE = 32_768;

/** The factors of Q: the 28 largest primes below 2^31 that are 1 modulo 2δ. */
export const PRIMES: readonly number[] = [
  2147352577, 2146959361, 2146041857, 2145976321, 2144796673, 2144468993, 2144010241, 2143092737,
  2142830593, 2142502913, 2142044161, 2138767361, 2135818241, 2135162881, 2135031809, 2134638593,
  2134048769, 2132869121, 2132279297, 2130706433, 2130444289, 2128740353, 2127495169, 2126118913,
  2125791233, 2125725697, 2125004801, 2121793537,
];

/** The first so many of them are the factors of the plaintext modulus P. */
export const PLAIN_PRIMES = 11;

const P: bigint = productOf(PRIMES.slice(0, PLAIN_PRIMES));

/** η: an error is the difference of two counts of η coins, so its deviation is √(η/2) = 3.24. */
export const ERROR_COINS = 21;

/** Flooding is uniform in [−U, U), with U = 2^511: so many 32-bit words, less U. */
export const FLOOD_WORDS = 16;

/** A mask is 2^100 times an honest product, and so 2^48 times the largest that passes the proof. */
const HIDING_BITS = 100;

/** Z: each party's mask in a slot is below this, so that n of them and a product stay below P. */
export function maskBound(parties: number): bigint {
  return twoTo(bitLength(P / BigInt(parties + 1)) - 1);
}

/**
 * Products of consecutive primes, each of which has a slot to itself. One mask hides a product of two
 * sums of n residues modulo any of them.
 */
export function bucketModuli(parties: number, hidingBits = HIDING_BITS): bigint[] {
  const fits = (modulus: bigint): boolean =>
    (BigInt(parties) * modulus) ** 2n * twoTo(hidingBits) <= maskBound(parties);
  const moduli = [1n];
  for (const prime of primesBelow(SMALL_PRIME_LIMIT).map(BigInt)) {
    const last = moduli.pop() as bigint;
    moduli.push(...(fits(last * prime) ? [last * prime] : [last, prime]));
  }
  return moduli;
}
