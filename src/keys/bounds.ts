import { twoTo } from '../math/integers.ts';
import { SIGMA } from '../sharing/bounds.ts';

/** D: no holder's additive share of d is larger. A key's own bounds are checked against it. */
export function secretShareBound(parties: number, n: bigint): bigint {
  return BigInt((parties + 1) * parties) * twoTo(SIGMA) * n * n;
}
