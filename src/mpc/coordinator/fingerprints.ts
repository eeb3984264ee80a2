// How holders check a hub's sums. See "A coordinator" in docs/protocol/cheaters.md.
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
const AT_ONCE = 5;
const PRODUCTS_PER_REDUCTION = 32;

/** What one round adds to one holder's fingerprints. */
export type Print =
  /** The sum of all holders' `integer` is smaller than `bound`. */
  | { readonly integer: bigint; readonly bound: bigint }
  | { readonly byPrime: readonly { readonly p: number; readonly prints: readonly number[] }[] };

/**
 * Random linear fingerprints of the difference between what one holder gave the hub and what the
 * hub made of it. If the hub was honest, all holders' fingerprints add up to zero. Each round's
 * weights are hashed from the transcript `head` that ends with the hub's signed answer.
 */
export class Fingerprints {
  readonly #ofWords = new Map<number, number[]>();
  #ofIntegers = 0n;
  /** The sum of all holders' `#ofIntegers` is smaller, so reducing by it hides no difference. */
  #bound = 1n;

  add(print: Print): void {
    if ('integer' in print) {
      this.#ofIntegers += print.integer;
      this.#bound += print.bound;
      return;
    }
    for (const { p, prints } of print.byPrime) {
      const before = this.#ofWords.get(p);
      const after = prints.map((added, f) => (added + (before?.[f] ?? 0)) % p);
      this.#ofWords.set(p, after);
    }
  }

  /** What to add to the other holders'. */
  vectors(): Residues[] {
    return [
      { modulus: this.#bound, values: [mod(this.#ofIntegers, this.#bound)] },
      ...[...this.#ofWords].map(([p, row]) => ({ modulus: BigInt(p), values: row.map(BigInt) })),
    ];
  }
}

/** Weighs n·term − total, which over all n holders adds up to n·(Σ terms − total). */
export function weighSums(
  head: Uint8Array,
  parties: number,
  totals: readonly Residues[],
): (terms: readonly (readonly bigint[])[]) => Print {
  const rng = weightsFor(head);
  const n = BigInt(parties);
  const weights = totals.map(({ values }) => rng.manyBelow(WEIGHT_BOUND, values.length));
  const weigh = (rows: readonly (readonly bigint[])[]): bigint =>
    sum(rows.map((row, v) => weighted(at(weights, v), row)));
  const ofTotals = weigh(totals.map(({ values }) => values));
  const bound = n * n * capacity(totals) * WEIGHT_BOUND;
  return (terms) => ({ integer: n * weigh(terms) - ofTotals, bound });
}

/** As `weighSums`, modulo each prime. */
export function weighWords(
  head: Uint8Array,
  parties: number,
  totals: Words,
): (terms: Words) => Print {
  const rng = weightsFor(head);
  const { length } = rowOf(totals, 0);
  const blocks = times(
    FINGERPRINTS_PER_PRIME / AT_ONCE,
    () => new Float64Array(new Uint16Array(rng.bytes(2 * AT_ONCE * length).buffer)),
  );
  const weigh = (words: Words): number[][] =>
    totals.moduli.map((p, r) => blocks.flatMap((block) => weighRow(block, rowOf(words, r), p)));
  const ofTotals = weigh(totals);
  return (terms) => ({
    byPrime: weigh(terms).map((ofTerms, r) => {
      const [p, taken] = [at(totals.moduli, r), at(ofTotals, r)];
      return { p, prints: ofTerms.map((x, f) => reduce(parties * x - at(taken, f), p)) };
    }),
  });
}

/**
 * A product has no linear fingerprint, so one holder multiplies its terms again. This shows that
 * they were the real terms: each is added here by its sender, and taken off by its checker.
 */
export function weighFactors(
  head: Uint8Array,
  parties: number,
  like: readonly Residues[],
): (
  holder: number,
  own: readonly bigint[],
  checked: ReadonlyMap<number, readonly bigint[]>,
) => Print {
  const rng = weightsFor(head);
  const byHolder = rng.manyBelow(WEIGHT_BOUND, parties);
  const byProduct = rng.manyBelow(WEIGHT_BOUND, like.flatMap(({ values }) => values).length);
  const bound = BigInt(parties) * capacity(like) * WEIGHT_BOUND ** 2n;
  return (holder, own, checked) => {
    const takenOff = [...checked].map(
      ([index, factors]) => at(byProduct, index) * weighted(byHolder, factors),
    );
    return { integer: at(byHolder, holder - 1) * weighted(byProduct, own) - sum(takenOff), bound };
  };
}

/** More than all the numbers in vectors of this shape come to. */
function capacity(like: readonly Residues[]): bigint {
  return sum(like.map(({ modulus, values }) => BigInt(values.length) * modulus));
}

function weightsFor(head: Uint8Array): Rng {
  return new Rng(hash('fingerprint weights', head));
}

function weighted(weights: readonly bigint[], values: readonly bigint[]): bigint {
  return values.reduce((total, value, i) => total + at(weights, i) * value, 0n);
}

/** Five fingerprints in one pass, since the hub does this for every holder. */
function weighRow(weights: Float64Array, row: Uint32Array, p: number): number[] {
  let [a, b, c, d, e] = [0, 0, 0, 0, 0];
  for (let i = 0, w = 0; i < row.length; ) {
    for (const end = Math.min(row.length, i + PRODUCTS_PER_REDUCTION); i < end; i++) {
      const word = row[i] as number;
      a += word * (weights[w++] as number);
      b += word * (weights[w++] as number);
      c += word * (weights[w++] as number);
      d += word * (weights[w++] as number);
      e += word * (weights[w++] as number);
    }
    a = reduce(a, p);
    b = reduce(b, p);
    c = reduce(c, p);
    d = reduce(d, p);
    e = reduce(e, p);
  }
  return [a, b, c, d, e];
}

/** x mod p, in [0, p), for an integer x below 2^53. */
function reduce(x: number, p: number): number {
  return x - Math.floor(x / p) * p;
}
