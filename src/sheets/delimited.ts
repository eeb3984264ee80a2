import Papa from 'papaparse';
import { KeymootError } from '../codec/error.ts';
import {
  type Cell,
  type Grid,
  type Line,
  MAX_CELLS,
  openingOf,
  SAVE_AS_UTF8,
  textCell,
} from './grid.ts';

/** The tab is first, so that a table of one column is not split at its decimal commas. */
const SEPARATORS = ['\t', ';', ',', '|'];
/** These also occur inside a header, so only two headers side by side can vouch for them. */
const RARE_SEPARATORS = [':', '~', '^', ' '];
/** So much text is parsed at a time, unless one row is longer. */
const WINDOW_LENGTH = 2 ** 12;
const MAX_ROW_LENGTH = 2 ** 19;
/** The header is looked for in this much of the text. */
const OPENING_LENGTH = 2 ** 17;

/** How well a line serves as the header: the number of wanted names in it, or just whether it does. */
export type HeaderTest = (line: Line) => boolean | number;

interface Parsed {
  readonly fields: readonly string[];
  readonly isBroken: boolean;
}

/** Each window's rows are taken out of their array, which Papa's closures would keep in memory. */
function* parse(text: string, separator: string): Generator<Parsed> {
  const format = { delimiter: separator, newline: '\n' } as const;
  for (let start = 0, length = WINDOW_LENGTH; start < text.length; ) {
    const window = text.slice(start, start + length);
    const plainLength = window.includes('"') ? 0 : window.lastIndexOf('\n');
    // With no quotation mark, any line break ends a row, and Papa is much quicker without steps.
    if (plainLength > 0) {
      const { data } = Papa.parse<string[]>(window.slice(0, plainLength), format);
      for (const fields of data.splice(0)) yield { fields, isBroken: false };
      [start, length] = [start + plainLength + 1, WINDOW_LENGTH];
      continue;
    }
    const rows: (Parsed & { readonly end: number })[] = [];
    Papa.parse<string[]>(window, {
      ...format,
      step: ({ data, errors, meta }) =>
        void rows.push({ fields: data, isBroken: errors.length > 0, end: meta.cursor }),
    });
    if (start + length >= text.length) return yield* rows;
    // The window's last row may go on beyond it.
    const cut = rows.pop();
    const last = rows.at(-1);
    if (!last && length >= MAX_ROW_LENGTH) {
      if (cut?.isBroken) return yield cut;
      throw new KeymootError('The table has a row of more than 500,000 characters.');
    }
    yield* rows.splice(0);
    [start, length] = last ? [start + last.end, WINDOW_LENGTH] : [start, 2 * length];
  }
}

function* linesOf(text: string, separator: string, isTrial: boolean): Generator<Line> {
  let number = 0;
  for (const { fields, isBroken } of parse(text, separator)) {
    if (++number > MAX_CELLS) {
      throw new KeymootError(`The table has more than ${MAX_CELLS.toLocaleString('en')} lines.`);
    }
    if (isBroken && !isTrial) {
      throw new KeymootError(
        `Row ${number} has a stray or unclosed quotation mark, which could swallow the rows below it.`,
      );
    }
    if (fields.every((field) => field === '')) continue;
    const cells = new Map<number, Cell>();
    fields.forEach((raw, column) => {
      const cell = textCell(raw);
      if (cell) cells.set(column, cell);
    });
    if (cells.size > 0) yield { number, hidden: false, cells, width: fields.length };
  }
}

/** The separator that brings out the best header, and then parts it into the most cells. */
function separatorOf(text: string, test: HeaderTest): string {
  const opening = text.slice(0, OPENING_LENGTH);
  const [best] = [...SEPARATORS, ...RARE_SEPARATORS]
    .flatMap((separator) => {
      const least = SEPARATORS.includes(separator) ? 1 : 2;
      const scored = openingOf({ lines: linesOf(opening, separator, true) })
        .map((line) => ({ separator, least, score: Number(test(line)), width: line.width ?? 0 }))
        .filter(({ score }) => score >= least);
      return scored.sort((a, b) => b.score - a.score).slice(0, 1);
    })
    .sort((a, b) => b.score - a.score || a.least - b.least || b.width - a.width);
  return best?.separator ?? '\t';
}

/** Reads CSV, TSV or pasted cells. */
export function readDelimited(whole: string, test: HeaderTest): Grid {
  // The CR of a CRLF is trimmed with its cell, which saves copying the whole text.
  const unix = whole
    .replaceAll('\ufeff', '')
    .replace(/\r(?!\r?\n)/g, '\n')
    .replace(/\cZ$/, '');
  if (unix.includes('\0')) {
    throw new KeymootError(
      `This is neither a workbook nor text in UTF-8. If it is a table, ${SAVE_AS_UTF8}.`,
    );
  }
  // Excel hides this line, and numbers the rows from the next.
  const hint = /^"?sep=([^"\r\n])"?[^\w\n]*\n/i.exec(unix);
  const text = unix.slice(hint?.[0].length ?? 0);
  const separator = hint?.[1] ?? separatorOf(text, test);
  return { separator, lines: { [Symbol.iterator]: () => linesOf(text, separator, false) } };
}
