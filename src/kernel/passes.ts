/** The passes that take linear time: carrying, doubling and the masked table scan. */

import type { Lane } from './arithmetic.ts';
import {
  type Assembler,
  advance,
  countDown,
  offset,
  range,
  repeat,
  type Scope,
  type Variable,
} from './assembler.ts';
import { type Code, i32, i32x4, i64x2, v128 } from './instructions.ts';
import type { MemoryLayout } from './layout.ts';
import type { KernelShape } from './shape.ts';

const COLUMN_LANES: readonly Lane[] = [0, 0, 1, 1];

/** A vector with one i32 in the words of lane 0 and another in those of lane 1. */
function perLane(laneOfWord: readonly Lane[], lane0: Code, lane1: Code): Code {
  return laneOfWord.reduce<Code>(
    (vector, lane, word) => (lane === 1 ? i32x4.replaceLane(vector, word, lane1) : vector),
    i32x4.splat(lane0),
  );
}

/**
 * Turns blocks of columns into limbs, zeroes them, and adds the carry to the column that follows.
 * x86 has no arithmetic shift for 64-bit lanes, so sums are lifted by 2^63 and shifted as unsigned.
 */
function carryPass(
  { arithmetic, limbBits, rows }: KernelShape,
  scope: Scope,
  { columns, limbs, blocks }: Readonly<Record<'columns' | 'limbs' | 'blocks', Variable>>,
  readColumn: (index: number) => Code,
): Code {
  const radix = 2n ** BigInt(limbBits);
  const lift = 2n ** 63n;
  const carryLift = i64x2.const(lift / radix);
  const bias = scope.local('v128', i64x2.const(lift - lift / radix + radix / 2n));
  const digitMask = scope.local('v128', i64x2.const(radix - 1n));
  const zero = scope.local('v128');
  const carry = scope.local('v128', carryLift);
  const sum = scope.local('v128');
  const toLimb = arithmetic.fromDigit(scope, limbBits);
  const block = range(0, rows).map((i) => [
    sum.set(i64x2.add(i64x2.add(readColumn(i), bias), carry)),
    carry.set(i64x2.shrU(sum, i32.const(limbBits))),
    v128.store(columns, i, zero),
    v128.store(limbs, i, toLimb(v128.and(sum, digitMask))),
  ]);
  return [
    countDown(blocks, block, advance(rows, columns, limbs)),
    v128.store(columns, 0, i64x2.add(v128.load(columns, 0), i64x2.sub(carry, carryLift))),
  ];
}

export function definePasses(module: Assembler, shape: KernelShape, layout: MemoryLayout) {
  const { arithmetic, rows } = shape;
  const block = range(0, rows);
  return {
    carry: module.define('carry', ['columns', 'limbs', 'blocks'], (args, scope) =>
      carryPass(shape, scope, args, (i) => v128.load(args.columns, i)),
    ),

    /** The same, after doubling each lane whose mask is −1 rather than 0. */
    doubleAndCarry: module.define(
      'doubleAndCarry',
      ['columns', 'limbs', 'blocks', 'mask0', 'mask1'],
      (args, scope) => {
        const mask = scope.local('v128', perLane(COLUMN_LANES, args.mask0, args.mask1));
        const column = scope.local('v128');
        return carryPass(shape, scope, args, (i) => [
          column.set(v128.load(args.columns, i)),
          i64x2.add(column, v128.and(column, mask)),
        ]);
      },
    ),

    /** columns += one block of limbs. */
    addBlock: module.define('addBlock', ['columns', 'limbs'], ({ columns, limbs }) =>
      block.map((i) => {
        const limb = arithmetic.toColumn(v128.load(limbs, i));
        return v128.store(columns, i, i64x2.add(v128.load(columns, i), limb));
      }),
    ),

    /** Doubles each limb of a digit, without carrying. */
    doubleLimbs: module.define('doubleLimbs', ['out', 'limbs'], ({ out, limbs }, scope) => {
      const limb = scope.local('v128');
      const doubled = block.map((i) => [
        limb.set(v128.load(limbs, i)),
        v128.store(out, i, arithmetic.add(limb, limb)),
      ]);
      return repeat(scope, shape.limbs / rows, doubled, advance(rows, out, limbs));
    }),

    /** Copies one table entry for each lane, reading all of them so that no address is secret. */
    select: module.define('select', ['out', 'entries', 'index0', 'index1'], (args, scope) => {
      const wanted = scope.local('v128', perLane(arithmetic.laneOfWord, args.index0, args.index1));
      const one = scope.local('v128', i32x4.splat(i32.const(1)));
      const zero = scope.local('v128');
      const index = scope.local('v128');
      const mask = scope.local('v128');
      const found = block.map(() => scope.local('v128'));
      const firstEntry = scope.local('i32', i32.const(layout.table));
      const entry = scope.local('i32');
      const remaining = scope.local('i32');
      return repeat(
        scope,
        layout.valueLimbs / rows,
        [index, ...found].map((vector) => vector.set(zero)),
        entry.set(firstEntry),
        remaining.set(args.entries),
        countDown(
          remaining,
          mask.set(i32x4.eq(index, wanted)),
          found.map((limb, i) => limb.set(v128.or(limb, v128.and(v128.load(entry, i), mask)))),
          index.set(i32x4.add(index, one)),
          entry.set(offset(entry, layout.valueLimbs)),
        ),
        found.map((limb, i) => v128.store(args.out, i, limb)),
        advance(rows, args.out, firstEntry),
      );
    }),
  };
}
