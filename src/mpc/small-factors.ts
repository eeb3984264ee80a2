import { primesBelow } from '../math/primes.ts';

/** Lift's longest modulus, for a 4096-bit key and 1,024 holders, needs primes up to about 7,000. */
export const SMALL_PRIME_LIMIT = 2 ** 13;

const PRIMES = primesBelow(SMALL_PRIME_LIMIT);

/** The prime factors in order, if the modulus is a product of different small primes. */
export function smallFactors(modulus: bigint): number[] | undefined {
  const factors: number[] = [];
  let rest = modulus;
  for (const prime of PRIMES) {
    if (rest % BigInt(prime) !== 0n) continue;
    factors.push(prime);
    rest /= BigInt(prime);
    if (rest === 1n) return factors;
  }
  return undefined;
}
