import { KeymootError } from '../codec/error.ts';
import { isWithin, type Span } from './grid.ts';
import type { Answers, RowList } from './table.ts';
import type { Decision } from './totals.ts';

class RowSet {
  readonly single = new Set<number>();
  readonly #spans: Span[] = [];

  constructor(list: RowList = []) {
    for (const item of list) {
      if (typeof item === 'number') this.single.add(item);
      else this.#spans.push(item);
    }
  }

  has(row: number): boolean {
    return this.single.has(row) || isWithin(this.#spans, row);
  }
}

/** What the contributor has said about single rows. A row named alone overrules a range. */
export class Decisions {
  readonly #rows: Readonly<Record<'skip' | 'keep', RowSet>>;

  constructor({ skipRows, keepRows }: Answers) {
    this.#rows = { skip: new RowSet(skipRows), keep: new RowSet(keepRows) };
  }

  of(row: number): Decision {
    const { skip, keep } = this.#rows;
    if (!skip.has(row)) return keep.has(row) ? 'keep' : undefined;
    if (!keep.has(row)) return 'skip';
    if (skip.single.has(row) === keep.single.has(row)) {
      throw new KeymootError(`Row ${row} cannot be both counted and left out.`);
    }
    return skip.single.has(row) ? 'skip' : 'keep';
  }

  /** A range answers questions, but it does not bring back a row that is surely a total. */
  insistsOn(row: number): boolean {
    return this.#rows.keep.single.has(row);
  }

  add(row: number, decision: 'skip' | 'keep'): void {
    this.#rows[decision].single.add(row);
  }
}
