import Papa from 'papaparse';
import { toPlainText } from '../codec/text.ts';
import { isGrouped } from './headers.ts';
import { GROUP_HEADER, type Layout, type OutputCell } from './table.ts';

export type OutputTable = readonly (readonly OutputCell[])[];

/** The headers to fill in under, and a row to start each group. */
export function template(layout: Layout): OutputCell[][] {
  const names = layout.columns.map(({ name }) => name);
  if (!isGrouped(layout)) return [names];
  const starts = (layout.groups ?? []).map((group) => [group, ...names.map(() => '')]);
  return [[GROUP_HEADER, ...names], ...starts];
}

/**
 * A spreadsheet splits at the separator of its own locale, and then heeds no quotes that follow a
 * comma. So a cell may begin after any separator inside a text. `toPlainText` leaves no tabs.
 */
const FORMULA_START = /(?<=^|[,;|])(?=[\s"]*[=+\-@＝＋－＠])/g;

/** With the mark by which Excel knows UTF-8, and an apostrophe wherever a formula could start. */
export function toCsv(table: OutputTable): string {
  const field = (cell: OutputCell): string =>
    typeof cell === 'string' ? toPlainText(cell).replace(FORMULA_START, "'") : cell.decimal;
  const quotes = (text: string): boolean => /[;|]/.test(text);
  const rows = table.map((row) => row.map(field));
  return `\ufeff${Papa.unparse(rows, { quotes })}\r\n`;
}
