import { product } from '../math/integers.ts';

/**
 * `scale` times the weight of the value at `point` when interpolating at 0 from `points`. The
 * result is exact if `scale` is n! for points up to n, or if the points are all of 1 to n.
 */
export function lagrangeAtZero(points: readonly number[], point: number, scale: bigint): bigint {
  const others = points.filter((other) => other !== point);
  return (
    (scale * product(others.map(BigInt))) / product(others.map((other) => BigInt(other - point)))
  );
}
