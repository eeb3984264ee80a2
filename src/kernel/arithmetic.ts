import type { KernelName } from '../math/engine.ts';
import type { Scope } from './assembler.ts';
import type { Code } from './instructions.ts';

export type Lane = 0 | 1;

/** Sums the products that one strip puts in one column, in registers. */
export interface Chain {
  start(a: Code, b: Code): Code;
  add(a: Code, b: Code): Code;
  /** Pushes `column` plus the sum. Chains must finish in the order of their columns. */
  finish(column: Code): Code;
}

/** The chains of one strip. */
export interface FmaChains {
  create(): Chain;
  /** Pushes the column after the last, plus whatever the last chain left over for it. */
  flush?(column: Code): Code;
}

/**
 * All that differs between the kernels: how a limb is held, and how limbs are multiplied. In both,
 * a limb of w bits is an integer in [−2^(w−1), 2^(w−1)), and a column is a signed 64-bit integer.
 */
export interface Arithmetic {
  readonly name: Exclude<KernelName, 'bigint'>;
  /** The limb widths that it can work with, best first. */
  readonly limbBits: readonly number[];
  /** The strip heights that it can work with, best first. */
  readonly rows: readonly number[];
  /** The most that a product of two limbs adds to a column. A doubled limb adds twice that. */
  productBound(limbBits: number): bigint;

  chains(scope: Scope): FmaChains;
  /** Makes a limb from an i64x2 in [0, 2^w) that exceeds it by 2^(w−1). */
  fromDigit(scope: Scope, limbBits: number): (digit: Code) => Code;
  /** Makes an i64x2 from a limb. */
  toColumn(limb: Code): Code;
  add(a: Code, b: Code): Code;
  /** For each 32-bit word of a limb vector, the lane that it belongs to. */
  readonly laneOfWord: readonly Lane[];

  read(memory: DataView, address: number, lane: Lane): number;
  write(memory: DataView, address: number, lane: Lane, limb: number): void;
}
