import { at } from '../codec/lists.ts';
import { LABELS, type Label } from './labels.ts';
import type { Series } from './runs.ts';
import type { Column } from './table.ts';

const TRAITS = {
  /** It has a formula over other rows. */
  formula: 1,
  /** An empty row comes before it. */
  gap: 2,
  /** It has a cell that must be mended, or asked about, before it is a figure. */
  unread: 4,
};

type Trait = keyof typeof TRAITS;

/** What is kept of each row to look for summaries: a few bytes, since there may be a million. */
export class SheetOutline {
  /** As a spreadsheet numbers the rows. Here they go by their place from 0. */
  readonly numbers: Int32Array;
  readonly series: readonly Series[];
  readonly #labels: Uint8Array;
  readonly #traits: Uint8Array;

  constructor(columns: readonly Column[], rows: number) {
    this.numbers = new Int32Array(rows);
    this.series = columns.map(({ places }) => ({ places, figures: new Float64Array(rows) }));
    this.#labels = new Uint8Array(rows);
    this.#traits = new Uint8Array(rows);
  }

  label(row: number): Label {
    return at(LABELS, this.#labels[row] ?? 0);
  }

  setLabel(row: number, label: Label): void {
    this.#labels[row] = LABELS.indexOf(label);
  }

  has(row: number, trait: Trait): boolean {
    return ((this.#traits[row] ?? 0) & TRAITS[trait]) !== 0;
  }

  mark(row: number, trait: Trait): void {
    this.#traits[row] = (this.#traits[row] ?? 0) | TRAITS[trait];
  }

  /** The part of the rows that pass a test. */
  share(test: (row: number) => boolean): number {
    return this.numbers.reduce((sum, _, row) => sum + Number(test(row)), 0) / this.numbers.length;
  }
}
