import { product } from './integers.ts';

/** The primes below `limit`, by the sieve of Eratosthenes. */
export function primesBelow(limit: number): number[] {
  const crossed = new Uint8Array(limit);
  const primes: number[] = [];
  for (let n = 2; n < limit; n++) {
    if (crossed[n]) continue;
    primes.push(n);
    for (let multiple = n * n; multiple < limit; multiple += n) crossed[multiple] = 1;
  }
  return primes;
}

export function productOf(primes: readonly number[]): bigint {
  return product(primes.map(BigInt));
}

/** The shortest product of consecutive primes above `floor` that exceeds `bound`. */
export function crtModulus(floor: number, bound: bigint): bigint {
  for (let limit = 4096; ; limit *= 2) {
    let modulus = 1n;
    for (const prime of primesBelow(limit)) {
      if (prime > floor) modulus *= BigInt(prime);
      if (modulus > bound) return modulus;
    }
  }
}
