import { at, times } from '../../codec/lists.ts';
import { gcd, invert } from '../../math/euclid.ts';
import { product } from '../../math/integers.ts';
import { primesBelow } from '../../math/primes.ts';
import { DEGREE, fitsInSlot } from './parameters.ts';
import type { Triple, TripleMaker, TripleOrder } from './triples.ts';

/** The primes below this multiply to 11,600 bits, enough for Lift at the largest key size. */
const PRIME_LIMIT = 8192;

/** What every bucket is topped up to, so that the few products after a search need no batch. */
const RESERVE = 8;

/** Consecutive primes that share a slot. A triple modulo all of them serves any of them. */
interface Bucket {
  readonly modulus: bigint;
  readonly triples: Triple[];
  /** How many have been asked for so far, which is the best guess at what will be. */
  demand: number;
}

/** A bucket's part in a modulus: `unit` is 1 modulo the primes that they share, and 0 modulo the rest. */
interface Part {
  readonly bucket: Bucket;
  readonly unit: bigint;
}

export function bucketModuli(parties: number): bigint[] {
  const moduli = [1n];
  for (const prime of primesBelow(PRIME_LIMIT).map(BigInt)) {
    const last = moduli.pop() as bigint;
    moduli.push(...(fitsInSlot(parties, last * prime) ? [last * prime] : [last, prime]));
  }
  return moduli;
}

/**
 * The triples that have been made and not used. What it orders follows from public moduli and
 * counts alone, so every party's stock has the same shape.
 */
export class Stock {
  readonly #make: TripleMaker;
  readonly #buckets: readonly Bucket[];
  readonly #whole: bigint;
  readonly #parts = new Map<bigint, Part[]>();

  constructor(parties: number, make: TripleMaker) {
    this.#make = make;
    this.#buckets = bucketModuli(parties).map((modulus) => ({ modulus, triples: [], demand: 0 }));
    this.#whole = product(this.#buckets.map(({ modulus }) => modulus));
  }

  supports(modulus: bigint): boolean {
    return this.#whole % modulus === 0n;
  }

  /** Unused triples for each order, not reduced. An order for none says that some will follow. */
  async take(orders: readonly TripleOrder[]): Promise<Triple[][]> {
    const counts = orders.map(({ count }) => count).filter((count) => count > 0);
    const guess = counts.length > 0 ? Math.min(...counts) : 0;
    const needs = new Map<Bucket, number>();
    for (const { modulus, count } of orders) {
      for (const { bucket } of this.#partsOf(modulus)) {
        needs.set(bucket, (needs.get(bucket) ?? 0) + count);
        bucket.demand += count || guess;
      }
    }
    while ([...needs].some(([{ triples }, need]) => triples.length < need)) {
      const made = await this.#make(this.#plan(needs));
      for (const [b, { triples }] of this.#buckets.entries()) triples.push(...at(made, b));
    }
    return orders.map(({ modulus, count }) => times(count, () => join(this.#partsOf(modulus))));
  }

  /** One full batch: first what is needed now, then enough that all buckets run out together. */
  #plan(needs: ReadonlyMap<Bucket, number>): TripleOrder[] {
    const shortfalls = (level: number): number[] =>
      this.#buckets.map((bucket) => {
        const wanted = Math.max(needs.get(bucket) ?? 0, RESERVE, Math.floor(level * bucket.demand));
        return Math.max(0, wanted - bucket.triples.length);
      });
    let level = 0;
    for (let step = DEGREE; step > 1 / DEGREE; step /= 2) {
      if (shortfalls(level + step).reduce((a, b) => a + b) <= DEGREE) level += step;
    }
    let free = DEGREE;
    return shortfalls(level).map((shortfall, b) => {
      const count = Math.min(shortfall, free);
      free -= count;
      return { modulus: at(this.#buckets, b).modulus, count };
    });
  }

  #partsOf(modulus: bigint): Part[] {
    if (!this.supports(modulus)) throw new RangeError('No triples are made for this modulus.');
    const parts =
      this.#parts.get(modulus) ??
      this.#buckets.flatMap((bucket) => {
        const common = gcd(bucket.modulus, modulus % bucket.modulus);
        const rest = modulus / common;
        return common === 1n ? [] : [{ bucket, unit: rest * invert(rest % common, common) }];
      });
    this.#parts.set(modulus, parts);
    return parts;
  }
}

/** Uses up one triple of each bucket, and joins them by the Chinese remainder theorem. */
function join(parts: readonly Part[]): Triple {
  let [a, b, c] = [0n, 0n, 0n];
  for (const { bucket, unit } of parts) {
    const triple = bucket.triples.pop() as Triple;
    a += unit * triple.a;
    b += unit * triple.b;
    c += unit * triple.c;
  }
  return { a, b, c };
}
