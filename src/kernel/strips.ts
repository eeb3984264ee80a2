/**
 * A strip is k limbs, the rows, times a longer number, added into columns. Nearly all of the time
 * goes here. The rows stay in registers; the triangles at both ends are unrolled, and a loop covers
 * the full columns between them k at a time.
 *
 *              columns →
 *     row 0    h h h b b b b b b
 *     row 1      h h b b b b b b t
 *     row 2        h b b b b b b t t
 */
import type { Chain } from './arithmetic.ts';
import {
  type Assembler,
  advance,
  countDown,
  range,
  type Scope,
  type Variable,
} from './assembler.ts';
import { type Code, v128 } from './instructions.ts';
import type { KernelShape } from './shape.ts';

/** Chains run side by side to hide each other's latency. More than this run out of registers. */
const MOST_CHAINS = 4;

/** Whether the product of this row and this limb belongs to a tile. */
type Region = (row: number, limb: number) => boolean;

function stripParts(
  { arithmetic, rows: k }: KernelShape,
  scope: Scope,
  { columns, rows, limbs }: Readonly<Record<'columns' | 'rows' | 'limbs', Variable>>,
) {
  const interleave = Math.ceil(k / Math.ceil(k / MOST_CHAINS));
  const chains = arithmetic.chains(scope);
  const sideBySide = range(0, interleave).map(() => chains.create());
  const rowValues = range(0, k).map((row) => scope.local('v128', v128.load(rows, row)));
  const limbValue = scope.local('v128');

  /** A few adjacent columns. Each limb is loaded once, and meets a different row in each. */
  function group(first: number, stop: number, region: Region, diagonal: boolean): Code {
    const chainOf = (column: number) => sideBySide[column - first] as Chain;
    const started = new Set<number>();
    const products = range(Math.max(0, first - k + 1), stop).map((limb) => {
      const steps = range(first, stop).flatMap((column) => {
        const row = column - limb;
        if (row < 0 || row >= k || !region(row, limb)) return [];
        const factor = diagonal && row === limb ? limbValue : (rowValues[row] as Variable);
        const step = started.has(column) ? 'add' : 'start';
        started.add(column);
        return [chainOf(column)[step](factor, limbValue)];
      });
      return steps.length > 0 ? [limbValue.set(v128.load(limbs, limb)), steps] : [];
    });
    const sums = range(first, stop).map((column) =>
      v128.store(columns, column, chainOf(column).finish(v128.load(columns, column))),
    );
    return [products, sums];
  }

  /** With `diagonal`, row i times limb i is the limb's square, whatever the row holds. */
  function tile(first: number, stop: number, region: Region, diagonal = false): Code {
    if (first >= stop) return [];
    const split = Math.min(stop, first + interleave);
    return [group(first, split, region, diagonal), tile(split, stop, region, diagonal)];
  }

  const last = 2 * k - 1;
  const flush = chains.flush
    ? v128.store(columns, last, chains.flush(v128.load(columns, last)))
    : [];
  const step = advance(k, columns, limbs);
  return {
    tile,
    step,
    flush,
    // Offsets cannot be negative, so the pointers trail one block behind the work.
    bodyAndTail: (blocks: Variable): Code => [
      countDown(
        blocks,
        tile(k, 2 * k, () => true),
        step,
      ),
      tile(k, last, (_, limb) => limb < k),
      flush,
    ],
  };
}

export function defineStrips(module: Assembler, shape: KernelShape) {
  const k = shape.rows;
  return {
    /** columns += rows × limbs, where `limbs` is one block and `more` further blocks long. */
    strip: module.define('strip', ['columns', 'rows', 'limbs', 'more'], (args, scope) => {
      const { tile, bodyAndTail } = stripParts(shape, scope, args);
      return [tile(0, k, () => true), bodyAndTail(args.more)];
    }),

    /**
     * The strip of a square, on and above its diagonal. `limbs` is two blocks and `more` further
     * blocks long, and `rows` holds its first block doubled.
     */
    squareStrip: module.define(
      'squareStrip',
      ['columns', 'rows', 'limbs', 'more'],
      (args, scope) => {
        const { tile, step, bodyAndTail } = stripParts(shape, scope, args);
        return [tile(0, 2 * k, (row, limb) => limb >= row, true), step, bodyAndTail(args.more)];
      },
    ),

    /** The same for the last block, which has nothing after it. */
    squareCorner: module.define('squareCorner', ['columns', 'rows', 'limbs'], (args, scope) => {
      const { tile, flush } = stripParts(shape, scope, args);
      return [tile(0, 2 * k - 1, (row, limb) => limb >= row && limb < k, true), flush];
    }),
  };
}
