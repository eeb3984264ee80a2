/**
 * Limbs of up to 29 bits held in the two low words of a vector, multiplied into 64 bits. This needs
 * only the SIMD that every current browser has.
 */
import type { Arithmetic } from './arithmetic.ts';
import { i32x4, i64x2 } from './instructions.ts';

const LOW_WORD_OF_EACH_LANE = [0, 2, 0, 2];

export const extmul: Arithmetic = {
  name: 'extmul',
  limbBits: [29, 28, 27],
  rows: [5, 4, 6, 7],
  productBound: (limbBits) => 4n ** BigInt(limbBits - 1),

  chains: (scope) => ({
    create() {
      const sum = scope.local('v128');
      return {
        start: (a, b) => sum.set(i64x2.extmulLowI32x4S(a, b)),
        add: (a, b) => sum.set(i64x2.add(sum, i64x2.extmulLowI32x4S(a, b))),
        finish: (column) => i64x2.add(column, sum),
      };
    },
  }),
  fromDigit(scope, limbBits) {
    const excess = scope.local('v128', i64x2.const(2n ** BigInt(limbBits - 1)));
    const wide = scope.local('v128');
    return (digit) => [
      wide.set(i64x2.sub(digit, excess)),
      i32x4.shuffle(wide, LOW_WORD_OF_EACH_LANE),
    ];
  },
  toColumn: i64x2.extendLowI32x4S,
  add: i32x4.add,
  laneOfWord: [0, 1, 0, 1],

  read: (memory, address, lane) => memory.getInt32(address + 4 * lane, true),
  write: (memory, address, lane, limb) => memory.setInt32(address + 4 * lane, limb, true),
};
