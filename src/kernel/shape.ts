/**
 * How many limbs a modulus takes, and why nothing overflows. docs/dev/architecture.md has the derivation.
 *
 *     bits of N    fma        extmul, N    extmul, N²
 *     1024         21 × 49     40 × 28      36 × 29
 *     2048         42 × 49     75 × 28      75 × 28
 *     3072         63 × 49    110 × 28     110 × 28
 *     4096         84 × 49    152 × 27     147 × 28
 */
import type { Arithmetic } from './arithmetic.ts';

/** Shorter moduli are cheap on BigInt, and would be mostly padding here. */
export const MIN_MODULUS_BITS = 128;
export const MAX_MODULUS_BITS = 8192;

/**
 * R ≥ 32N. A reduction of T gives at most |T|/R + 0.76N. The largest T is 4N², the square of a
 * value that was just doubled, so every result is within 0.89N of zero with no final subtraction.
 */
export const HEADROOM_BITS = 5;

/** The sizes that one generated module is specialised to. */
export interface KernelShape {
  readonly arithmetic: Arithmetic;
  /** Whether a value is two base-N digits modulo N², or one modulo N. */
  readonly squared: boolean;
  /** w: the radix is β = 2^w. */
  readonly limbBits: number;
  /** n: the limbs in a digit, a multiple of `rows`. The Montgomery factor is R = βⁿ. */
  readonly limbs: number;
  /** k: the limbs in a block, which are the rows of a strip. */
  readonly rows: number;
}

/** No column ever exceeds this in magnitude. */
function columnBound({ arithmetic, squared, limbBits, limbs, rows }: KernelShape): bigint {
  // Modulo N: n products from the multiplication and n from the reduction, all doubled for base 2.
  // Modulo N²: 2n from the cross terms, k from the first digit's quotient, n from the reduction.
  const products = squared ? 3 * limbs + rows : 4 * limbs;
  const sum = BigInt(products) * arithmetic.productBound(limbBits);
  // On top come a carry from below, two limbs and a rounding half, each perhaps doubled.
  return sum + (1n << BigInt(65 - limbBits)) + (1n << BigInt(limbBits + 2));
}

function columnsFit(shape: KernelShape): boolean {
  return columnBound(shape) < 2n ** 63n;
}

/** Throws unless the code generated for this shape is exact for every operand. */
export function assertSound(shape: KernelShape): void {
  const { arithmetic, limbBits, limbs, rows } = shape;
  const supported = arithmetic.limbBits.includes(limbBits) && arithmetic.rows.includes(rows);
  if (!supported || limbs % rows !== 0 || limbs < 2 * rows) {
    throw new RangeError(`No kernel has ${limbs} limbs of ${limbBits} bits in blocks of ${rows}.`);
  }
  if (!columnsFit(shape)) {
    throw new RangeError(`${limbs} limbs of ${limbBits} bits would overflow a column.`);
  }
}

/** The sound shape with the fewest limbs, for a modulus of at most MAX_MODULUS_BITS. */
export function shapeFor(arithmetic: Arithmetic, bits: number, squared: boolean): KernelShape {
  return arithmetic.limbBits
    .flatMap((limbBits) =>
      arithmetic.rows.map((rows): KernelShape => {
        const blocks = Math.max(2, Math.ceil((bits + HEADROOM_BITS) / (limbBits * rows)));
        return { arithmetic, squared, limbBits, limbs: blocks * rows, rows };
      }),
    )
    .filter(columnsFit)
    .reduce((best, shape) => (shape.limbs < best.limbs ? shape : best));
}
