import { hash } from '../../codec/hash.ts';
import { at, times } from '../../codec/lists.ts';
import type { Residues } from '../../codec/residues.ts';
import { mod, sum, twoTo } from '../../math/integers.ts';
import { Rng } from '../../math/rng.ts';
import { rowOf, type Words } from '../words.ts';

/** A wrong sum of integers passes once in 2^160, and a wrong term of a product twice. */
const WEIGHT_BOUND = twoTo(160);

/** Ten weights of 16 bits for each word do as much, and their products are exact in doubles. */
const FINGERPRINTS_PER_PRIME = 10;
const PRODUCTS_PER_REDUCTION = 32;

/**
 * Random linear fingerprints of the difference between what one holder gave the hub and what the
 * hub made of it. If the hub was honest, all holders' fingerprints add up to zero. Each round's
 * weights are hashed from the transcript `head` that ends with the hub's signed answer.
 */
export class Fingerprints {
  readonly #self: number;
  readonly #parties: number;
  readonly #ofWords = new Map<number, number[]>();
  #ofIntegers = 0n;
  /** The sum of all holders' `#ofIntegers` is smaller, so reducing by it hides no difference. */
  #bound = 1n;

  constructor(self: number, parties: number) {
    this.#self = self;
    this.#parties = parties;
  }

  /** Records n·term − total, which over all n holders adds up to n·(Σ terms − total). */
  addSums(head: Uint8Array, terms: readonly Residues[], totals: readonly bigint[][]): void {
    const rng = weightsFor(head);
    const n = BigInt(this.#parties);
    terms.forEach(({ modulus, values }, v) => {
      const differences = at(totals, v).map((total, i) => n * at(values, i) - total);
      this.#ofIntegers += weighted(rng.manyBelow(WEIGHT_BOUND, values.length), differences);
      this.#bound += BigInt(values.length) * n * n * modulus * WEIGHT_BOUND;
    });
  }

  /** As `addSums`, modulo each prime. */
  addWords(head: Uint8Array, terms: Words, totals: Words): void {
    const rng = weightsFor(head);
    const differences = new Float64Array(rowOf(terms, 0).length);
    const weights = times(
      FINGERPRINTS_PER_PRIME,
      () => new Float64Array(new Uint16Array(rng.bytes(2 * differences.length).buffer)),
    );
    const n = this.#parties;
    terms.moduli.forEach((p, r) => {
      const [term, total] = [rowOf(terms, r), rowOf(totals, r)];
      for (let i = 0; i < differences.length; i++) {
        differences[i] = reduce(n * (term[i] as number) - (total[i] as number), p);
      }
      const before = this.#ofWords.get(p);
      const after = weights.map((row, f) => addWeighted(before?.[f] ?? 0, row, differences, p));
      this.#ofWords.set(p, after);
    });
  }

  /**
   * A product has no linear fingerprint, so one holder multiplies its terms again. This shows that
   * they were the real terms: each is added here by its sender, and taken off by its checker.
   */
  addFactors(
    head: Uint8Array,
    terms: readonly Residues[],
    checked: ReadonlyMap<number, readonly bigint[]>,
  ): void {
    const rng = weightsFor(head);
    const own = terms.flatMap(({ values }) => values);
    const byHolder = rng.manyBelow(WEIGHT_BOUND, this.#parties);
    const byProduct = rng.manyBelow(WEIGHT_BOUND, own.length);
    this.#ofIntegers += at(byHolder, this.#self - 1) * weighted(byProduct, own);
    for (const [index, factors] of checked) {
      this.#ofIntegers -= at(byProduct, index) * weighted(byHolder, factors);
    }
    const largest = sum(terms.map(({ modulus, values }) => BigInt(values.length) * modulus));
    this.#bound += BigInt(this.#parties) * largest * WEIGHT_BOUND ** 2n;
  }

  /** What to add to the other holders'. */
  vectors(): Residues[] {
    return [
      { modulus: this.#bound, values: [mod(this.#ofIntegers, this.#bound)] },
      ...[...this.#ofWords].map(([p, row]) => ({ modulus: BigInt(p), values: row.map(BigInt) })),
    ];
  }
}

function weightsFor(head: Uint8Array): Rng {
  return new Rng(hash('fingerprint weights', head));
}

function weighted(weights: readonly bigint[], values: readonly bigint[]): bigint {
  return values.reduce((total, value, i) => total + at(weights, i) * value, 0n);
}

function addWeighted(start: number, weights: Float64Array, row: Float64Array, p: number): number {
  let total = start;
  for (let i = 0; i < row.length; ) {
    for (const end = Math.min(row.length, i + PRODUCTS_PER_REDUCTION); i < end; i++) {
      total += (weights[i] as number) * (row[i] as number);
    }
    total = reduce(total, p);
  }
  return total;
}

/** x mod p, in [0, p), for an integer x below 2^53. */
function reduce(x: number, p: number): number {
  return x - Math.floor(x / p) * p;
}
