import { times } from '../codec/lists.ts';
import type { Engine } from '../math/engine.ts';
import { hashToUnit } from '../math/hash-to.ts';

/** With a repeated factor, which is above 2^20, at most one value in 2^20 has an N-th root. */
export const NTH_ROOTS = 7;

/**
 * Shows that N has no repeated factor, so that a ciphertext holds one number only. Otherwise the
 * maker of a key could choose, for one ciphertext, among many numbers with an r for each.
 */
export interface NthRoots {
  /** For a key from a ceremony, the ceremony id. */
  readonly salt: Uint8Array;
  readonly nthRoots: readonly bigint[];
}

/** The values whose N-th roots modulo N are wanted. They are hashed, so a root reveals nothing. */
export function nthRootChallenges(n: bigint, salt: Uint8Array): bigint[] {
  return times(NTH_ROOTS, (i) => hashToUnit(n, 'nth root', salt, i));
}

export async function showsNoRepeatedFactor(
  engine: Engine,
  n: bigint,
  { salt, nthRoots }: NthRoots,
): Promise<boolean> {
  const [isRough] = await engine.trialDivide([n]);
  if (!isRough) return false;
  const raised = await engine.pow(nthRoots.map((base) => ({ base, exponent: n, modulus: n })));
  return nthRootChallenges(n, salt).every((y, i) => y === raised[i]);
}
