import { checkPrimeSync } from 'node:crypto';

// This file checks the product, so it shares no code with it.

/** The fields of a share file that pooling needs. */
export interface ShareJson {
  readonly index: number;
  readonly share: string;
  readonly publicKey: { readonly n: string; readonly holders: readonly unknown[] };
}

/** Given a multiple of φ, about half of all bases split N. */
const BASES = 200n;

export function plainGcd(a: bigint, b: bigint): bigint {
  let [x, y] = [a, b];
  while (y !== 0n) [x, y] = [y, x % y];
  return x < 0n ? -x : x;
}

export function plainPow(base: bigint, exponent: bigint, m: bigint): bigint {
  let result = 1n % m;
  for (const bit of exponent.toString(2)) {
    result = (result * result) % m;
    if (bit === '1') result = (result * base) % m;
  }
  return (result + m) % m;
}

/** Interpolates the shares at 0, times n! to stay in the integers. */
function pool(files: readonly ShareJson[], holders: number): bigint {
  let delta = 1n;
  for (let i = 2; i <= holders; i++) delta *= BigInt(i);
  let total = 0n;
  for (const { index, share } of files) {
    let [above, below] = [delta * BigInt(share), 1n];
    for (const other of files.filter((file) => file.index !== index)) {
      above *= BigInt(other.index);
      below *= BigInt(other.index - index);
    }
    total += above / below;
  }
  return total < 0n ? -total : total;
}

/** Miller's method: a multiple of φ leads to a square root of 1 other than ±1. */
function split(n: bigint, multiple: bigint): bigint | undefined {
  if (multiple === 0n) return undefined;
  let [odd, twos] = [multiple, 0];
  for (; odd % 2n === 0n; twos++) odd /= 2n;
  for (let base = 2n; base < BASES; base++) {
    let x = plainPow(base, odd, n);
    for (let i = 0; i < twos && x !== 1n; i++) {
      const square = (x * x) % n;
      if (square === 1n && x !== n - 1n) return plainGcd(x - 1n, n);
      x = square;
    }
    if (x !== 1n) return undefined;
  }
  return undefined;
}

/**
 * Does what the holders never should: pools parsed share files and factors N. Throws unless that
 * gives two primes of exactly `bits`/2 bits with gcd(p−1, q−1) = 2.
 */
export function factorByPooling(files: readonly ShareJson[], bits: number): [bigint, bigint] {
  const key = files[0]?.publicKey;
  if (!key) throw new Error('There are no shares.');
  const n = BigInt(`0x${Buffer.from(key.n, 'base64url').toString('hex')}`);
  const factor = split(n, pool(files, key.holders.length));
  if (!factor) throw new Error('These shares do not factor N.');
  const [p, q] = factor * factor < n ? [factor, n / factor] : [n / factor, factor];
  const length = (x: bigint): number => x.toString(2).length;
  if (!checkPrimeSync(p) || !checkPrimeSync(q)) throw new Error('A factor is not prime.');
  if (length(n) !== bits || length(p) !== bits / 2 || length(q) !== bits / 2) {
    throw new Error('N or a factor has the wrong length.');
  }
  if (plainGcd(p - 1n, q - 1n) !== 2n) throw new Error('p − 1 and q − 1 share more than 2.');
  return [p, q];
}
