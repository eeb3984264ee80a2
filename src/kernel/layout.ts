import { VECTOR } from './instructions.ts';
import type { KernelShape } from './shape.ts';

export const MAX_WINDOW_BITS = 6;

/** Where everything lives in a module's memory, as byte addresses. */
export type MemoryLayout = ReturnType<typeof layoutOf>;

export function layoutOf({ limbs, rows, squared }: KernelShape) {
  const valueLimbs = squared ? 2 * limbs : limbs;
  let used = 0;
  const reserve = (vectors: number): number => {
    const address = used;
    used += vectors * VECTOR;
    return address;
  };
  return {
    // Columns. They are zero between operations, and the last of each takes a final, empty carry.
    firstColumns: reserve(2 * limbs + 1),
    secondColumns: reserve(2 * limbs + 1),
    quotientColumns: reserve(2 * rows),

    // Scratch limbs.
    lowBlock: reserve(rows),
    quotient: reserve(rows),
    doubled: reserve(limbs),

    /** v = N⁻¹ mod βᵏ. */
    inverse: reserve(rows),
    /** M = (1 − vN) / βᵏ, which is β⁻ᵏ mod N. */
    fold: reserve(limbs),
    /** −N. */
    negatedModulus: reserve(limbs),

    // Values.
    result: reserve(valueLimbs),
    operand: reserve(valueLimbs),
    table: reserve(valueLimbs * 2 ** MAX_WINDOW_BITS),

    valueLimbs,
    bytes: used,
  };
}
