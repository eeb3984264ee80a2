// How holders check a hub's sums. See "A coordinator" in docs/protocol/cheaters.md.
import { hash } from '../../codec/hash.ts';
import { at } from '../../codec/lists.ts';
import type { Residues } from '../../codec/residues.ts';
import { mod, sum, twoTo } from '../../math/integers.ts';
import { Rng } from '../../math/rng.ts';

/** A wrong sum of integers passes once in 2^160, and a wrong term of a product twice. */
const WEIGHT_BOUND = twoTo(160);

/** What one round adds to one holder's fingerprints. */
export interface Print {
  readonly integer: bigint;
  /** The sum of all holders' `integer` is smaller. */
  readonly bound: bigint;
}

/**
 * Random linear fingerprints of the difference between what one holder gave the hub and what the
 * hub made of it. If the hub was honest, all holders' fingerprints add up to zero. Each round's
 * weights are hashed from the transcript `head` that ends with the hub's signed answer.
 */
export class Fingerprints {
  #total = 0n;
  /** The sum of all holders' totals is smaller, so reducing by it hides no difference. */
  #bound = 1n;

  add({ integer, bound }: Print): void {
    this.#total += integer;
    this.#bound += bound;
  }

  /** What to add to the other holders'. */
  vectors(): Residues[] {
    return [{ modulus: this.#bound, values: [mod(this.#total, this.#bound)] }];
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
