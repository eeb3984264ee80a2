// Shamir sharing over the integers, for a secret whose modulus nobody knows (Veugen, Attema and
// Spini, section 2). It is the same for any scheme.
import { factorial, product } from '../math/integers.ts';

/** sⱼ, the polynomial's value at holder j's index: a signed integer that is never reduced. */
export interface SecretShare {
  readonly index: number;
  readonly secret: bigint;
}

/** Δ = n!, which makes every Lagrange weight among n holders a whole number. */
export function deltaOf({ parties }: { readonly parties: number }): bigint {
  return factorial(parties);
}

/** The polynomial with these coefficients, constant term first, at x, over the integers. */
export function evaluate(coefficients: readonly bigint[], x: bigint): bigint {
  return coefficients.reduceRight((value, coefficient) => value * x + coefficient, 0n);
}

/**
 * `scale` times the weight of the value at `point` when interpolating at 0 from `points`. The
 * result is exact if `scale` is Δ for points up to n, or if the points are all of 1 to n.
 */
export function lagrangeAtZero(points: readonly number[], point: number, scale: bigint): bigint {
  const others = points.filter((other) => other !== point);
  return (
    (scale * product(others.map(BigInt))) / product(others.map((other) => BigInt(other - point)))
  );
}
