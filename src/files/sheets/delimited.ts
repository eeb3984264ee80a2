import Papa from 'papaparse';
import { KeymootError } from '../../codec/error.ts';
import { type Cell, type Grid, type Line, MAX_CELLS, textCell, tooManyCells } from './grid.ts';
import { findHeader, headersOf, noHeader } from './headers.ts';
import type { Layout } from './table.ts';

/** The tab is first, so that a table of one column is not split at its decimal commas. */
const SEPARATORS = ['\t', ';', ',', '|'];
/** These also occur inside a header, so only two headers side by side can vouch for them. */
const RARE_SEPARATORS = [':', '~', '^', ' '];
const CODE_PAGES = [1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 874]
  .map((page) => `windows-${page}`)
  .concat('macintosh', 'shift_jis', 'gbk', 'big5', 'euc-kr');
/** The header is looked for in this much of the text. */
const OPENING_LENGTH = 2 ** 17;
/** A row takes a hundred times its size in memory, so reading stops this far past what is allowed. */
const SPARE_LINES = 200_000;
/** The parser keeps a complaint for each stray one until the row ends. */
const MAX_QUOTES_IN_ROW = 500_000;

function decodeAs(encoding: string, bytes: Uint8Array): string {
  // Unless it streams, Node reads Windows-1252 as Latin-1, and loses the euro sign.
  const decoder = new TextDecoder(encoding);
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

/** A file does not say which code page it has, but the right one spells the layout's names. */
export function decodeText(bytes: Uint8Array, layout: Layout): string {
  const [first, second] = bytes;
  if ((first === 0xfe && second === 0xff) || first === 0) return decodeAs('utf-16be', bytes);
  if ((first === 0xff && second === 0xfe) || second === 0) return decodeAs('utf-16le', bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    const names = [...headersOf(layout), ...(layout.groups ?? [])];
    const spelled = (encoding: string): number => {
      const opening = decodeAs(encoding, bytes.subarray(0, OPENING_LENGTH)).toLowerCase();
      return names.filter((name) => opening.includes(name.toLowerCase())).length;
    };
    const scores = CODE_PAGES.map(spelled);
    return decodeAs(CODE_PAGES[scores.indexOf(Math.max(...scores))] ?? 'windows-1252', bytes);
  }
}

function split(
  text: string,
  separator: string,
  maxLines = Infinity,
): Grid & { readonly brokenAt: number | undefined } {
  const lines: Line[] = [];
  let number = 0;
  let brokenAt: number | undefined;
  Papa.parse<string[]>(text, {
    delimiter: separator,
    newline: '\n',
    step({ data, errors }) {
      number++;
      if (errors.length > 0) brokenAt ??= number;
      const cells = new Map<number, Cell>();
      data.forEach((raw, column) => {
        const cell = textCell(raw);
        if (cell) cells.set(column, cell);
      });
      if (cells.size > 0) lines.push({ number, hidden: false, cells, width: data.length });
      if (lines.length > maxLines) {
        throw new KeymootError(
          `The table has more than ${maxLines.toLocaleString('en')} rows, which is too many.`,
        );
      }
    },
  });
  return { lines, separator, brokenAt };
}

/** The separator that parts the header into the most cells. */
function separatorOf(text: string, declared: string | undefined, layout: Layout): string {
  const usual = headersOf(layout).length > 1 ? [...SEPARATORS, ...RARE_SEPARATORS] : SEPARATORS;
  const grids = (declared ? [declared] : usual).map((separator) =>
    split(text.slice(0, OPENING_LENGTH), separator),
  );
  const widths = grids.map((grid) => findHeader(grid, layout)?.width ?? 0);
  const common = Math.max(...widths.slice(0, SEPARATORS.length));
  const widest = common || Math.max(...widths);
  const separator = grids[widths.indexOf(widest)]?.separator;
  if (widest === 0 || separator === undefined) {
    throw noHeader(grids.slice(0, SEPARATORS.length), layout);
  }
  return separator;
}

function checkSize(text: string, separator: string): void {
  const endsCell = (i: number): boolean => text[i] === separator || text[i] === '\n';
  let [cells, quotes, isClosed] = [0, 0, true];
  for (let i = 0; i < text.length; i++) {
    if (endsCell(i) && ++cells > MAX_CELLS) throw tooManyCells();
    if (text[i] === '\n' && isClosed) quotes = 0;
    if (text[i] !== '"') continue;
    if (text[i + 1] === '"') i++;
    else isClosed = endsCell(i + 1);
    if (++quotes > MAX_QUOTES_IN_ROW) {
      throw new KeymootError('The table has too many stray quotation marks to be read.');
    }
  }
}

/** Reads CSV, TSV or pasted cells. */
export function readDelimited(whole: string, layout: Layout): Grid {
  const unix = whole
    .replace(/^\ufeff/, '')
    .replace(/\r\r?\n|\r/g, '\n')
    .replace(/\cZ$/, '');
  if (unix.includes('\0')) {
    throw new KeymootError('This is not a spreadsheet. Save the table as CSV or xlsx.');
  }
  // Excel hides this line, and numbers the rows from the next.
  const hint = /^"?sep=([^"\n])"?[^\w\n]*\n/i.exec(unix);
  const text = unix.slice(hint?.[0].length ?? 0);
  const separator = separatorOf(text, hint?.[1], layout);
  checkSize(text, separator);
  const grid = split(text, separator, 2 * layout.maxRows + SPARE_LINES);
  if (grid.brokenAt !== undefined) {
    throw new KeymootError(
      `Row ${grid.brokenAt} has a stray or unclosed quotation mark, which could swallow the rows below it.`,
    );
  }
  return grid;
}
