import { invert } from './euclid.ts';
import { mod } from './integers.ts';
import { productOf } from './primes.ts';

/** Joins x mod a and y mod b, for coprime a and b, into one number in [0, ab). */
export function crtPair(a: bigint, b: bigint): (x: bigint, y: bigint) => bigint {
  const inverse = invert(a, b);
  return (x, y) => x + a * mod((y - x) * inverse, b);
}

/** For each modulus, the number that is 1 modulo it and 0 modulo the others. */
export function idempotents(moduli: readonly bigint[], whole: bigint): bigint[] {
  return moduli.map((m) => (whole / m) * invert(whole / m, m));
}

/** A word times a prime's residue must be exact in a double, with room for one more word. */
const WORD_LIMIT = 2 ** 39;
const PRIME_LIMIT = 2 ** 13;

interface Word {
  readonly primes: readonly number[];
  readonly modulus: number;
  readonly bigModulus: bigint;
  readonly idempotents: readonly number[];
}

function intoWords(primes: readonly number[]): Word[] {
  const groups: number[][] = [];
  let size = WORD_LIMIT;
  for (const prime of primes) {
    if (prime >= PRIME_LIMIT) throw new RangeError('The prime is too large for a word.');
    if (size * prime >= WORD_LIMIT) {
      groups.push([]);
      size = 1;
    }
    groups.at(-1)?.push(prime);
    size *= prime;
  }
  return groups.map((group) => {
    const bigModulus = productOf(group);
    const units = idempotents(group.map(BigInt), bigModulus).map(Number);
    return { primes: group, modulus: Number(bigModulus), bigModulus, idempotents: units };
  });
}

/**
 * Moves numbers to and from their residues modulo small coprime moduli. It works on several at a
 * time in a double, because each BigInt operation costs as much as dozens of those.
 */
export class SmallCrt {
  readonly modulus: bigint;
  readonly #words: readonly Word[];
  readonly #idempotents: readonly bigint[];

  constructor(primes: readonly number[]) {
    this.modulus = productOf(primes);
    this.#words = intoWords(primes);
    const moduli = this.#words.map((word) => word.bigModulus);
    this.#idempotents = idempotents(moduli, this.modulus);
  }

  /** The residues of a number that is not negative, in the order of the primes. */
  split(value: bigint): number[] {
    const residues: number[] = [];
    for (const word of this.#words) {
      const rest = Number(value % word.bigModulus);
      for (const prime of word.primes) residues.push(remainder(rest, prime));
    }
    return residues;
  }

  /** The number in [0, modulus) with these residues. */
  join(residues: readonly number[]): bigint {
    let next = 0;
    let total = 0n;
    this.#words.forEach((word, w) => {
      let rest = 0;
      for (const unit of word.idempotents) {
        rest = remainder(rest + unit * (residues[next++] as number), word.modulus);
      }
      total += BigInt(rest) * (this.#idempotents[w] as bigint);
    });
    return total % this.modulus;
  }
}

/** x % m for integers with 0 ≤ x < 2^53, which on doubles is several times faster than `%`. */
function remainder(x: number, m: number): number {
  return x - Math.floor(x / m) * m;
}
