// Writes xlsx with SheetJS. It is large, so import this file only when a workbook is asked for.
// write-excel-file is smaller, but zips a long table in a blob worker, which our policy refuses.
import { type CellObject, utils, write } from '@e965/xlsx';
import { toPlainText } from '../codec/text.ts';
import type { OutputCell } from './table.ts';
import type { OutputTable } from './write.ts';

/** A spreadsheet would round a number with more digits, so that goes in as text. */
const MAX_EXACT_DIGITS = 15;
const MAX_COLUMN_WIDTH = 60;

function textOf(cell: OutputCell | undefined): string {
  return typeof cell === 'object' ? cell.decimal : (cell ?? '');
}

/** SheetJS lets through two characters that XML forbids, and text that Excel takes for an escape. */
function escaped(text: string): string {
  return toPlainText(text)
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_');
}

function cellOf(cell: OutputCell): CellObject | undefined {
  const text = textOf(cell);
  if (text === '') return undefined;
  if (typeof cell === 'string' || text.replace(/\D/g, '').length > MAX_EXACT_DIGITS) {
    return { t: 's', v: escaped(text) };
  }
  return { t: 'n', v: Number(text), z: `#,##${(0).toFixed(text.split('.')[1]?.length)}` };
}

/** A workbook of one sheet, whose first row is its header. Text is stored as text, never as a formula. */
export function toXlsx(table: OutputTable): Uint8Array<ArrayBuffer> {
  const sheet = utils.aoa_to_sheet(table.map((row) => row.map(cellOf)));
  sheet['!cols'] = table[0]?.map((_, i) => {
    const longest = table.reduce((most, row) => Math.max(most, textOf(row[i]).length), 8);
    return { width: Math.min(MAX_COLUMN_WIDTH, longest + 4) };
  });
  const book = utils.book_new(sheet, 'Sheet1');
  return new Uint8Array(write(book, { type: 'array', compression: true }));
}
