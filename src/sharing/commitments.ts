// Feldman's commitments to a polynomial over the integers, in a group of unknown order.

import { at } from '../codec/lists.ts';
import { modPow, productMod } from '../math/integers.ts';

/** Π A_l^(j^l): the generator to the power of the committed polynomial's value at j. */
export function commitmentAt(modulus: bigint, commitments: readonly bigint[], j: number): bigint {
  return commitments.reduceRight(
    (value, a) => (modPow(value, BigInt(j), modulus) * a) % modulus,
    1n,
  );
}

/** The commitments to the sum of several dealers' polynomials. */
export function combineCommitments(
  modulus: bigint,
  byDealer: readonly (readonly bigint[])[],
): bigint[] {
  return at(byDealer, 0).map((_, l) =>
    productMod(
      byDealer.map((dealer) => at(dealer, l)),
      modulus,
    ),
  );
}
