import { KeymootError } from '../../codec/error.ts';
import { toPlainText } from '../../codec/text.ts';

export type Cell =
  | { readonly kind: 'text'; readonly text: string }
  | {
      readonly kind: 'number';
      /** As the workbook stores it: a binary float, in decimal. */
      readonly text: string;
      readonly percent: boolean;
      /** Whether its formula sums up other rows. */
      readonly summary: boolean;
    }
  /** `text` ends a sentence that starts with the cell's address. */
  | { readonly kind: 'unusable'; readonly text: string };

/** A row that is not empty. */
export interface Line {
  /** Counted from 1, as a spreadsheet shows it. */
  readonly number: number;
  readonly hidden: boolean;
  /** By column, counted from 0. Blank cells are absent. */
  readonly cells: ReadonlyMap<number, Cell>;
  /** In a text file: how many cells it has, blank ones included. */
  readonly width?: number;
}

export interface Grid {
  readonly lines: readonly Line[];
  /** In a text file: what stands between cells. */
  readonly separator?: string;
}

export const MAX_CELLS = 3_000_000;
const MAX_QUOTED = 40;

export function tooManyCells(): KeymootError {
  return new KeymootError(
    `The table has more than ${MAX_CELLS.toLocaleString('en')} cells. Save a copy with only the columns that are asked for.`,
  );
}

/** Nothing for text that shows as blank. */
export function textCell(raw: string): Cell | undefined {
  const text = raw.replace(/[\u200b\u200e\u200f\u061c\ufeff]/g, '').trim();
  return text === '' ? undefined : { kind: 'text', text };
}

export function columnLetters(column: number): string {
  const last = String.fromCharCode(65 + (column % 26));
  return column < 26 ? last : columnLetters(Math.floor(column / 26) - 1) + last;
}

export function addressOf(line: Line, column: number): string {
  return `${columnLetters(column)}${line.number}`;
}

/** A cell's text, fit for a message. */
export function quoted(text: string): string {
  const short = text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text;
  return `"${toPlainText(short.replace(/\s+/g, ' '))}"`;
}
