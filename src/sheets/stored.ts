import { CURRENCY } from './figures.ts';
import { type Cell, columnOf, quoted } from './grid.ts';

// What a workbook's stored number means, given its format and its formula, in any kind of file.

/** What a cell's format makes of its number. */
export interface Look {
  readonly kind: 'plain' | 'percent' | 'date';
  readonly currency?: string | undefined;
}

export interface CellPosition {
  /** Counted from 1. */
  readonly row: number;
  /** Counted from 0. */
  readonly column: number;
}

/** A row's height is in points and a column's width in digits, so nothing shows in less. */
export const LEAST_HEIGHT = 2;
export const LEAST_WIDTH = 0.5;
/** Excel's own limits. */
export const MAX_SHEET_COLUMNS = 16_384;
const MAX_FORMAT_LENGTH = 255;
const MAX_FORMULA_LENGTH = 8192;
const ADDS_UP = /^[\s+(]*(?:ROUND\()?(?:SUM|SUMPRODUCT|AVERAGE|MEDIAN)\(/i;
const OTHER_SHEET = /(?:'[^']*'|(?<![\p{L}\d_.])[\p{L}\d_.]+)![$\w:]+/gu;
const REFERENCE =
  /(?<![\w$])(?:(\$?[A-Z]{1,3})(\$?\d+)(?::(\$?[A-Z]{1,3})(\$?\d+))?|(\$?[A-Z]{1,3}):(\$?[A-Z]{1,3}))(?![\w(])/g;

export const NO_RESULT: Cell = {
  kind: 'unusable',
  text: 'is a formula with no saved result: open the workbook in a spreadsheet and save it again',
};
export const STALE: Cell = {
  kind: 'unusable',
  text: 'is a formula whose result may be out of date, since the workbook is set to manual calculation: set it to automatic and save it again',
};
const DATE: Cell = { kind: 'unusable', text: 'is a date or a time, not a figure' };

export function errorCell(error: string): Cell {
  return { kind: 'unusable', text: `holds the error ${quoted(error)}` };
}

function currencyIn(code: string): string | undefined {
  const [, symbol, locale = '409'] = /\[\$([^\]-]+)(?:-([^\]]+))?\]/.exec(code) ?? [];
  if (!symbol) return CURRENCY.exec(code.replace(/\[[^\]]*\]|[_*].|[\\"]/g, ''))?.[0];
  // Many countries have a dollar or a crown, and only the locale says whose it is.
  const isShared = /^(?:\$|kr\.?)$/.test(symbol) && !/^(?:0*409|en-US)$/.test(locale);
  return isShared ? `${symbol} of locale ${locale}` : symbol.trim();
}

/** Reads a number format of ECMA-376 part 1, section 18.8.31. */
export function lookOf(format: string): Look {
  const code = format.slice(0, MAX_FORMAT_LENGTH);
  const currency = currencyIn(code);
  // Quoted text, escaped characters, colours and currencies say nothing about the value.
  const bare = code
    .replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General|Standard/gi, '')
    .replace(CURRENCY, '');
  if (/[dmyhsวดปชนท]|^[ge]+$/i.test(bare)) return { kind: 'date' };
  return { kind: bare.includes('%') ? 'percent' : 'plain', currency };
}

/**
 * Whether a formula draws on other rows of its own column, as B2+B3 does in B4, or adds up several
 * rows. A formula that cells share is written for the first of them, its `origin`.
 */
export function isSummary(formula: string, cell: CellPosition, origin = cell): boolean {
  const whole = formula.slice(0, MAX_FORMULA_LENGTH).replace(/"[^"]*"/g, '""');
  const local = whole.replace(OTHER_SHEET, '0');
  if (/(?:SUBTOTAL|AGGREGATE)\(/i.test(local)) return true;
  const column = (text: string): number =>
    text.startsWith('$') ? columnOf(text.slice(1)) : columnOf(text) + cell.column - origin.column;
  const row = (text: string): number =>
    text.startsWith('$') ? Number(text.slice(1)) : Number(text) + cell.row - origin.row;
  const addsUp = ADDS_UP.test(local);
  const references = [...local.matchAll(REFERENCE)];
  // A named range, or a whole column of a named table.
  if (addsUp && references.length === 0) {
    return !/\[@|#This Row/i.test(local) && /\(\s*[\p{L}_[][^(]*\)/u.test(local);
  }
  return references.some(([, from, top, to = from, bottom = top, first, last]) => {
    const columns = [from ?? first ?? '', to ?? last ?? ''].map(column);
    const isOwn = Math.min(...columns) <= cell.column && cell.column <= Math.max(...columns);
    if (top === undefined || bottom === undefined) return isOwn;
    const isSeveral = row(top) !== row(bottom);
    return isOwn ? isSeveral || row(top) !== cell.row : addsUp && isSeveral;
  });
}

export function numberCell(text: string, look: Look | undefined, summary: boolean): Cell {
  if (look?.kind === 'date') return DATE;
  return {
    kind: 'number',
    text,
    percent: look?.kind === 'percent',
    currency: look?.currency,
    summary,
  };
}
