/**
 * Limbs of 49 bits held as doubles. Two fused multiply-adds split a 97-bit product exactly: the
 * first rounds it to a multiple of 2^49 by adding it to a huge number, and the second recovers what
 * the rounding lost. Nothing here is right on a processor that rounds twice.
 */
import type { Arithmetic, FmaChains } from './arithmetic.ts';
import type { Scope } from './assembler.ts';
import { bitsOf, f64x2, i64x2, v128 } from './instructions.ts';

const LIMB_BITS = 49;

/**
 * Every limb is stored times this. Scaling changes no mantissa; it moves the exponents of HIGH and
 * LOW to where their bit patterns add up to 2^64, so a column needs no correction for them.
 */
const SCALE = 2 ** -38;

/** Within 2^100 of this, doubles are 2^49 apart, so the bit pattern counts multiples of 2^49. */
const HIGH = 1.5 * 2 ** 101 * SCALE ** 2;

/** Within 2^51 of this, doubles are 1 apart. It is negative, so subtracting counts upwards. */
const LOW = -1.5 * 2 ** 52 * SCALE ** 2;

/**
 * A product with a doubled limb is at most 2^97 and its remainder at most 2^48, so seven of them
 * stay strictly inside both of those ranges.
 */
const LONGEST_CHAIN = 7;

/** Throws unless the three comments above are true. */
function assertChainsAreExact(): void {
  const highFits = LONGEST_CHAIN * 2 ** (2 * LIMB_BITS - 1) < 2 ** (LIMB_BITS + 51);
  const lowFits = LONGEST_CHAIN * 2 ** (LIMB_BITS - 1) < 2 ** 51;
  const patternsCancel = bitsOf(HIGH) + bitsOf(LOW) === 1n << 64n;
  if (!(highFits && lowFits && patternsCancel)) throw new RangeError('A chain would not be exact.');
}

function chains(scope: Scope): FmaChains {
  assertChainsAreExact();
  const highStart = scope.local('v128', f64x2.const(HIGH));
  const bothStarts = scope.local('v128', f64x2.const(HIGH - LOW));
  const highBelow = scope.local('v128', highStart);
  const next = scope.local('v128');
  return {
    create() {
      const high = scope.local('v128');
      const low = scope.local('v128');
      return {
        // LOW is a multiple of 2^49, so it can ride along with the first subtraction.
        start: (a, b) => [
          high.set(f64x2.relaxedMadd(a, b, highStart)),
          low.set(f64x2.relaxedNmadd(a, b, f64x2.sub(high, bothStarts))),
        ],
        add: (a, b) => [
          next.set(f64x2.relaxedMadd(a, b, high)),
          low.set(f64x2.sub(low, f64x2.relaxedMadd(a, b, f64x2.sub(high, next)))),
          high.set(next),
        ],
        finish: (column) => [i64x2.add(i64x2.add(column, highBelow), low), highBelow.set(high)],
      };
    },
    flush: (column) => i64x2.add(column, i64x2.sub(highBelow, highStart)),
  };
}

/** From here to its double, the mantissa of a scaled limb is a plain integer. */
const INTEGERS = 2 ** 52 * SCALE;

export const fma: Arithmetic = {
  name: 'fma',
  limbBits: [LIMB_BITS],
  rows: [6, 4, 5, 3, LONGEST_CHAIN],
  // A remainder of up to 2^48 in its own column, and up to 2^96 / 2^49 in the next.
  productBound: () => 2n ** 48n + 2n ** 47n,

  chains,
  fromDigit(scope) {
    const exponent = scope.local('v128', f64x2.const(INTEGERS));
    const excess = scope.local('v128', f64x2.const(INTEGERS + 2 ** (LIMB_BITS - 1) * SCALE));
    return (digit) => f64x2.sub(v128.or(digit, exponent), excess);
  },
  toColumn(limb) {
    const middle = f64x2.const(1.5 * INTEGERS);
    return i64x2.sub(f64x2.add(limb, middle), middle);
  },
  add: f64x2.add,
  laneOfWord: [0, 0, 1, 1],

  read: (memory, address, lane) => memory.getFloat64(address + 8 * lane, true) / SCALE,
  write: (memory, address, lane, limb) => memory.setFloat64(address + 8 * lane, limb * SCALE, true),
};
