import { KeymootError } from '../codec/error.ts';
import { toPlainText } from '../codec/text.ts';

export type Cell =
  | { readonly kind: 'text'; readonly text: string }
  | {
      readonly kind: 'number';
      /** As the workbook stores it: a binary float, in decimal. */
      readonly text: string;
      readonly percent: boolean;
      /** As its format shows it. */
      readonly currency: string | undefined;
      /** Whether its formula draws on other rows. */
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
  /** A text file's are parsed afresh on each pass, since a line takes many times its size to keep. */
  readonly lines: Iterable<Line>;
  /** In a text file: what stands between cells. */
  readonly separator?: string;
  readonly hiddenColumns?: readonly Span[];
}

export interface Sheet extends Grid {
  /** Empty for a text file. */
  readonly name: string;
  readonly hidden: boolean;
}

/** The first and the last of some rows or columns. */
export type Span = readonly [number, number];

export const MAX_CELLS = 3_000_000;
export const MAX_SHEETS = 1000;
const MAX_QUOTED = 40;
/** How many rows of titles and notes may stand above the header, the header included. */
const MAX_OPENING_LINES = 100;

export const SAVE_AS_UTF8 =
  'save the file again as "CSV UTF-8", which is among the file types under Save As, or as xlsx';

export function tooManyCells(): KeymootError {
  return new KeymootError(
    `The table has more than ${MAX_CELLS.toLocaleString('en')} cells. Save a copy with only the columns that are asked for.`,
  );
}

export function tooManySheets(): KeymootError {
  return new KeymootError(`The workbook has more than ${MAX_SHEETS.toLocaleString('en')} sheets.`);
}

export function notUtf8(): KeymootError {
  return new KeymootError(
    `The text is not in the UTF-8 encoding, so some letters cannot be read: ${SAVE_AS_UTF8}.`,
  );
}

/** Whether it came from bytes that are not valid in their encoding. */
export function isGarbled(text: string): boolean {
  return text.includes('\ufffd');
}

/** Nothing for text that shows as blank. */
export function textCell(raw: string): Cell | undefined {
  const text = raw.replace(/[\u200b\u200e\u200f\u061c\ufeff]/g, '').trim();
  return text === '' ? undefined : { kind: 'text', text };
}

/** The lines among which a header may be. */
export function openingOf({ lines }: Grid): Line[] {
  const opening: Line[] = [];
  for (const line of lines) if (opening.push(line) === MAX_OPENING_LINES) break;
  return opening;
}

export function isWithin(spans: readonly Span[], place: number): boolean {
  return spans.some(([first, last]) => place >= first && place <= last);
}

export function columnLetters(column: number): string {
  const last = String.fromCharCode(65 + (column % 26));
  return column < 26 ? last : columnLetters(Math.floor(column / 26) - 1) + last;
}

export function columnOf(letters: string): number {
  return [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

export function addressOf(line: Line, column: number): string {
  return `${columnLetters(column)}${line.number}`;
}

/** A cell's text, fit for a message. */
export function quoted(text: string): string {
  const short = text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text;
  return `"${toPlainText(short.replace(/\s+/g, ' '))}"`;
}
