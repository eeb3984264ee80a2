// Pedersen commitments on ristretto255, to generators whose logarithms nobody knows.
import { pippenger } from '@noble/curves/abstract/curve.js';
import { ristretto255, ristretto255_hasher } from '@noble/curves/ed25519.js';
import { expand } from '../../codec/hash.ts';
import { mod } from '../../math/integers.ts';

const { Point } = ristretto255;
export type CurvePoint = typeof ristretto255.Point.BASE;

/** q, the group's order. */
export const GROUP_ORDER: bigint = Point.Fn.ORDER;

/** Multiples of the generators: G for the values, U for the masks, F for the claims and K to blind. */
export type Multiples = Partial<Readonly<Record<'G' | 'U' | 'F' | 'K', readonly bigint[]>>>;

const generators = new Map<string, CurvePoint>();

function generator(letter: string, index: number): CurvePoint {
  const name = letter + index;
  const point =
    generators.get(name) ??
    (ristretto255_hasher.deriveToCurve?.(
      expand(64, 'entry generator', letter, index),
    ) as CurvePoint);
  generators.set(name, point);
  return point;
}

/** The sum of those multiples and of any `others`, whose scalars may be any integers. */
export function sumOfMultiples(
  multiples: Multiples,
  others: readonly (readonly [CurvePoint, bigint])[] = [],
): CurvePoint {
  const terms = [
    ...Object.entries(multiples).flatMap(([letter, scalars]) =>
      scalars.map((scalar, index) => [generator(letter, index), scalar] as const),
    ),
    ...others,
  ];
  return pippenger(
    Point,
    terms.map(([point]) => point),
    terms.map(([, scalar]) => mod(scalar, GROUP_ORDER)),
  );
}

/** Nothing unless the bytes are the one encoding of a point. */
export function pointFrom(bytes: Uint8Array): CurvePoint | undefined {
  try {
    return Point.fromBytes(bytes);
  } catch {
    return undefined;
  }
}
