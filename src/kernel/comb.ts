/**
 * Powers of one public base, by Lim and Lee's comb. An exponent is cut into rows of equal length.
 * A table holds every product of base^(2^start) over a few rows, so one multiplication takes a bit
 * from each of them, and there are only as many squarings as a row has bits.
 */
import { at, times } from '../codec/lists.ts';
import type { Routines } from './generate.ts';
import { VECTOR } from './instructions.ts';
import { MAX_WINDOW_BITS, type MemoryLayout } from './layout.ts';

/** The rows of one table, which fills the space that a module has for one. */
const TEETH = MAX_WINDOW_BITS;
const ENTRIES = 2 ** TEETH;
/** More would save few squarings, and take longer to build. */
const TABLES = 8;

export class Comb {
  readonly #routines: Routines;
  readonly #layout: MemoryLayout;
  readonly #memory: Uint8Array;
  readonly #valueBytes: number;
  readonly #rowBits: number;
  /** They live outside the module, which is wiped after each batch. */
  readonly #tables: readonly Uint8Array[];

  /** Expects the base in the module's operand, and 1 in its result. */
  constructor(routines: Routines, layout: MemoryLayout, exponentBits: number) {
    this.#routines = routines;
    this.#layout = layout;
    this.#memory = new Uint8Array(routines.memory.buffer);
    this.#valueBytes = layout.valueLimbs * VECTOR;
    this.#rowBits = Math.ceil(exponentBits / (TEETH * TABLES));
    this.#memory.copyWithin(layout.table, layout.result, layout.result + this.#valueBytes);
    this.#tables = times(TABLES, () => this.#nextTable());
  }

  /** For each pair of exponents, puts the two powers in the module's result and calls `read`. */
  raise<T>(pairs: readonly (readonly [bigint, bigint])[], read: () => T): T[] {
    const { multiply, square, select } = this.#routines;
    const { result, operand, table } = this.#layout;
    const length = this.#rowBits * TEETH * TABLES;
    const inResult = this.#memory.subarray(result, result + this.#valueBytes);
    const running = pairs.map(([first, second]) => ({
      bits0: first.toString(2).padStart(length, '0'),
      bits1: second.toString(2).padStart(length, '0'),
      value: at(this.#tables, 0).slice(0, this.#valueBytes),
    }));
    // All the pairs take each step together, so that a table is copied in once for them all.
    for (let column = this.#rowBits - 1; column >= 0; column--) {
      for (const [t, entries] of this.#tables.entries()) {
        this.#memory.set(entries, table);
        const lowest = length - 1 - t * TEETH * this.#rowBits - column;
        for (const { bits0, bits1, value } of running) {
          inResult.set(value);
          if (t === 0) square(result, result);
          select(operand, ENTRIES, this.#index(bits0, lowest), this.#index(bits1, lowest));
          multiply(result, result, operand);
          value.set(inResult);
        }
      }
    }
    return running.map(({ value }) => {
      inResult.set(value);
      value.fill(0);
      return read();
    });
  }

  /** One bit from each of a table's rows in a binary string, with no branch on their values. */
  #index(bits: string, lowest: number): number {
    let index = 0;
    for (let tooth = 0; tooth < TEETH; tooth++) {
      index |= (bits.charCodeAt(lowest - tooth * this.#rowBits) & 1) << tooth;
    }
    return index;
  }

  /** The table of the next rows. The operand moves on to the base of the row after them. */
  #nextTable(): Uint8Array {
    const { multiply, square } = this.#routines;
    const { operand, table } = this.#layout;
    const entry = (index: number): number => table + index * this.#valueBytes;
    for (let filled = 1; filled < ENTRIES; filled *= 2) {
      for (let i = 0; i < filled; i++) multiply(entry(filled + i), entry(i), operand);
      for (let i = 0; i < this.#rowBits; i++) square(operand, operand);
    }
    return this.#memory.slice(table, entry(ENTRIES));
  }
}
