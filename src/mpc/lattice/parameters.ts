/** The one parameter set, for every number of parties. docs/protocol/multipliers.md derives it. */
import { bitLength, twoTo } from '../../math/integers.ts';
import { productOf } from '../../math/primes.ts';

export const MAX_LATTICE_PARTIES = 1024;

/** δ: the ring is Z_Q[X]/(X^δ + 1), and a plaintext has δ slots. */
export const DEGREE = 32_768;

/** The factors of Q: the 27 largest primes below 2^31 that are 1 modulo 2δ. */
export const PRIMES: readonly number[] = [
  2147352577, 2146959361, 2146041857, 2145976321, 2144796673, 2144468993, 2144010241, 2143092737,
  2142830593, 2142502913, 2142044161, 2138767361, 2135818241, 2135162881, 2135031809, 2134638593,
  2134048769, 2132869121, 2132279297, 2130706433, 2130444289, 2128740353, 2127495169, 2126118913,
  2125791233, 2125725697, 2125004801,
];

/** The first so many of them are the factors of the plaintext modulus P. */
export const PLAIN_PRIMES = 11;

export const P: bigint = productOf(PRIMES.slice(0, PLAIN_PRIMES));

/** Δ = Q/P, by which a plaintext is scaled to stand clear of the noise. */
export const SCALE: bigint = productOf(PRIMES.slice(PLAIN_PRIMES));

/** η: an error is the difference of two counts of η coins, so its deviation is √(η/2) = 3.24. */
export const ERROR_COINS = 21;

/** Flooding is uniform in [−U, U), with U = 2^479: so many 32-bit words, less U. */
export const FLOOD_WORDS = 15;
export const FLOOD_BOUND: bigint = twoTo(32 * FLOOD_WORDS - 1);

/** A mask is at least 2^80 times what it hides, and so is the flooding over a whole ring element. */
const HIDING_BITS = 80;

/** Z: each party's mask in a slot is below this, so that n of them and a product stay below P. */
export function maskBound(parties: number): bigint {
  return twoTo(bitLength(P / BigInt(parties + 1)) - 1);
}

/** Whether one mask hides a product of two sums of n residues modulo `modulus`. */
export function fitsInSlot(parties: number, modulus: bigint): boolean {
  return (BigInt(parties) * modulus) ** 2n * twoTo(HIDING_BITS) <= maskBound(parties);
}
