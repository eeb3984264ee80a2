// How large the numbers of an integer sharing must be to hide its secret (Veugen, Attema and Spini,
// section 2).
import { twoTo } from '../math/integers.ts';
import { deltaOf } from './polynomial.ts';

/** σ: a statistical mask is 2^σ times as large as what it hides. */
export const SIGMA = 128;

export interface DealingBounds {
  /** I: a random coefficient is below this, which hides the constant term from k − 1 holders. */
  readonly coefficient: bigint;
  /** No value that one dealer gives one holder is larger. S is n times this. */
  readonly piece: bigint;
}

/** The bounds for dealing additive shares that are each at most `secretBound` (D) in size. */
export function dealingBounds(
  parties: number,
  threshold: number,
  secretBound: bigint,
): DealingBounds {
  const coefficient = twoTo(SIGMA + 2) * BigInt(threshold) * deltaOf({ parties }) * secretBound;
  return { coefficient, piece: 2n * BigInt(parties) ** BigInt(threshold - 1) * coefficient };
}
