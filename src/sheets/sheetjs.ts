import {
  type CellObject,
  CFB,
  type ParsingOptions,
  read,
  type WorkBook,
  type WorkSheet,
} from '@e965/xlsx';
import { concatBytes } from '@noble/hashes/utils.js';
import { isRefusal, KeymootError } from '../codec/error.ts';
import { type Archive, damaged, hasPassword } from './archive.ts';
import { CURRENCY, parseWritten } from './figures.ts';
import {
  type Cell,
  type Line,
  MAX_CELLS,
  MAX_SHEETS,
  type Sheet,
  type Span,
  textCell,
  tooManyCells,
  tooManySheets,
} from './grid.ts';
import { surveyOds } from './ods-survey.ts';
import {
  type CellPosition,
  errorCell,
  isSummary,
  LEAST_HEIGHT,
  LEAST_WIDTH,
  type Look,
  lookOf,
  NO_RESULT,
  numberCell,
  STALE,
} from './stored.ts';
import { checkedRecords } from './xls-records.ts';

// Reads xls, ods and web pages with SheetJS. It is large, so this file is loaded only for those.

/** What a kind of file knows beyond its cells. */
interface Setting {
  readonly manual: boolean;
  isHidden(row: number): boolean;
  lookAt(cell: CellObject, position: CellPosition): Look;
}

function orDamaged<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw isRefusal(error) ? error : damaged();
  }
}

function parsed(data: Uint8Array | string, options: ParsingOptions): WorkBook {
  const type = typeof data === 'string' ? 'string' : 'array';
  const book = orDamaged(() => read(data, { type, dense: true, cellHTML: false, ...options }));
  if (book.SheetNames.length > MAX_SHEETS) throw tooManySheets();
  return book;
}

function cellOf(cell: CellObject, position: CellPosition, setting: Setting): Cell | undefined {
  const { t: type, v: value, w: shown, f: formula } = cell;
  const isFormula = formula !== undefined || cell.F !== undefined;
  if (isFormula && setting.manual) return STALE;
  if (type === 'e') return errorCell(shown ?? '#');
  if (value === undefined || Number.isNaN(value)) return isFormula ? NO_RESULT : undefined;
  if (type === 'z') return undefined;
  if (type === 'b') return textCell(value ? 'TRUE' : 'FALSE');
  if (type === 's') return textCell(String(value));
  // LibreOffice may store TRUE as 1.
  if (shown && /^\p{L}+$/u.test(shown) && value !== 0) return textCell(shown);
  const summary = formula !== undefined && isSummary(formula, position);
  return numberCell(String(value), setting.lookAt(cell, position), summary);
}

/** Turns sheets into lines, within one limit on the cells of them all. */
function lineReader(): (sheet: WorkSheet | undefined, setting: Setting) => Line[] {
  let count = 0;
  // An xls file can cite one long text in every cell.
  const texts = new Map<unknown, Cell | undefined>();
  return (sheet, setting) => {
    const lines: Line[] = [];
    const rows: CellObject[][] = sheet?.['!data'] ?? [];
    rows.forEach((row, index) => {
      const number = index + 1;
      const cells = new Map<number, Cell>();
      row.forEach((given, column) => {
        const isText = given.t === 's' && given.f === undefined;
        const cell =
          (isText && texts.get(given.v)) || cellOf(given, { row: number, column }, setting);
        if (!cell) return;
        if (++count > MAX_CELLS) throw tooManyCells();
        if (isText) texts.set(given.v, cell);
        cells.set(column, cell);
      });
      if (cells.size > 0) lines.push({ number, hidden: setting.isHidden(number), cells });
    });
    return lines;
  };
}

/** SheetJS gives no code for some built-in formats, but it shows a number in them. */
function xlsLook({ z: code, w: shown = '0' }: CellObject): Look {
  if (typeof code === 'string') return lookOf(code);
  if (shown.includes('%')) return { kind: 'percent' };
  return { kind: parseWritten(shown) ? 'plain' : 'date' };
}

function recordsOf(bytes: Uint8Array): Uint8Array {
  const file = CFB.read(bytes, { type: 'array' });
  if (CFB.find(file, '/EncryptedPackage')) throw hasPassword();
  const stream = CFB.find(file, '/Workbook') ?? CFB.find(file, '/Book');
  if (!stream) throw new KeymootError('This is not a workbook. Save the table as xlsx or CSV.');
  return checkedRecords(stream.content);
}

export function readXls(bytes: Uint8Array): Sheet[] {
  const records = orDamaged(() => recordsOf(bytes));
  const book: WorkBook & { opts?: { CalcMode?: number } } = parsed(records, { cellStyles: true });
  const linesOf = lineReader();
  return book.SheetNames.flatMap((name, index) => {
    const sheet = book.Sheets[name];
    if (!sheet) throw damaged();
    if (sheet['!type'] === 'chart') return [];
    const hiddenColumns = (sheet['!cols'] ?? []).flatMap<Span>(({ hidden, width = 1 }, column) =>
      hidden || width < LEAST_WIDTH ? [[column, column]] : [],
    );
    const lines = linesOf(sheet, {
      manual: book.opts?.CalcMode === 0,
      lookAt: xlsLook,
      isHidden(row) {
        const { hidden = false, hpt = LEAST_HEIGHT } = sheet['!rows']?.[row - 1] ?? {};
        return hidden || hpt < LEAST_HEIGHT;
      },
    });
    return { name, hidden: Boolean(book.Workbook?.Sheets?.[index]?.Hidden), lines, hiddenColumns };
  });
}

export function readOds(archive: Archive): Sheet[] {
  const { sheets, manual, content } = surveyOds(archive);
  // SheetJS is given the part that was checked, as the flat form of ods, and never the archive.
  const flat = new TextDecoder()
    .decode(concatBytes(...content))
    .replace(/(<\/?\w+:document)-content/g, '$1');
  const book = parsed(flat, {});
  const linesOf = lineReader();
  return sheets.map(({ hidden, rows, hiddenColumns }, index) => {
    const name = book.SheetNames[index];
    if (name === undefined || book.SheetNames.length !== sheets.length) throw damaged();
    const lines = linesOf(book.Sheets[name], {
      manual,
      isHidden: (row) => rows.get(row)?.hidden ?? false,
      lookAt: ({ w: shown = '' }, { row, column }) =>
        rows.get(row)?.looks.get(column) ?? { kind: 'plain', currency: CURRENCY.exec(shown)?.[0] },
    });
    return { name, hidden, lines, hiddenColumns };
  });
}

/** Many systems export a web page under the name of a workbook. */
export function readWebPage(text: string): Sheet[] {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const cells = count(/<t[dh][\s>]/gi);
  // SheetJS would misplace cells that are not closed or that nest, and would count hidden ones.
  const isPlain =
    cells > 0 &&
    cells === count(/<\/t[dh]>/gi) &&
    count(/<table[\s>]/gi) === count(/<table[\s>](?:(?!<table).)*?<\/table>/gis) &&
    !/^\s*MIME|<t[rdh]\b[^<>]*(?:display:\s*none|\shidden|span=["']?\d{4})/i.test(text);
  if (!isPlain) {
    throw new KeymootError(
      'This is a web page (HTML) or XML, whatever its name says. Open it in a spreadsheet, and save it as xlsx or CSV.',
    );
  }
  if (cells > MAX_CELLS) throw tooManyCells();
  const book = parsed(`<html>${text.slice(text.search(/<table/i))}`, { raw: true });
  const linesOf = lineReader();
  const setting = { manual: false, isHidden: () => false, lookAt: xlsLook };
  return book.SheetNames.map((name) => ({
    name,
    hidden: false,
    lines: linesOf(book.Sheets[name], setting),
  }));
}
