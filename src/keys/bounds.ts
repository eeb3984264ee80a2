// The bounds on the secret d that a ceremony works to, and that a key is checked against.
import { mulIntBound } from '../mpc/arithmetic.ts';

/** B: d is below this. */
export function secretLimit(parties: number, n: bigint): bigint {
  return BigInt(parties) * n * n;
}

/** D: no holder's additive share of d is larger. */
export function secretShareBound(parties: number, n: bigint): bigint {
  return mulIntBound(parties, secretLimit(parties, n));
}
