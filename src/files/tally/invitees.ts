import { KeymootError } from '../../codec/error.ts';
import { decodeText } from '../json.ts';
import { about, type Source } from '../load.ts';
import { readDelimited } from '../sheets/delimited.ts';
import { findHeader, headersIn, placesIn } from '../sheets/headers.ts';
import type { Layout } from '../sheets/table.ts';

const MAX_LIST_BYTES = 4 * 2 ** 20;
const HEADER = /^(names?|invitees?|e-?mails?)$/i;
const NAME_COLUMN: Layout = {
  columns: [{ name: 'Name', low: 0n, high: 0n, places: 0 }],
  maxRows: 0,
};
/** A quoted cell, which may run over several lines, or else one line. */
const ROW = /^[ \t]*"((?:[^"]|""){0,999})"[,; \t]*$|^.+$/gm;

function onOneLine(cell: string): string {
  return cell.replace(/\s+/g, ' ').trim();
}

/** One name on each line, as typed or as a spreadsheet saves a single column under its header. */
export function namesIn(text: string): string[] {
  const names = [...text.matchAll(ROW)]
    .map(([line, quoted]) => quoted?.replaceAll('""', '"') ?? line.replace(/[,;\s]{1,99}$/, ''))
    .map(onOneLine)
    .filter((name) => name !== '');
  return names.slice(names.findIndex((name) => HEADER.test(name)) + 1);
}

/** The column headed "Name", if the text is a table of several columns that has one. */
function nameColumnIn(text: string): string[] | undefined {
  if (!/(^|[,;\t])[ "]*name[ "]*([,;\t]|$)/im.test(text)) return undefined;
  const grid = readDelimited(text, (line) => headersIn(line, NAME_COLUMN));
  const header = findHeader(grid, NAME_COLUMN);
  if (!header || header.cells.size < 2) return undefined;
  const [place = 0] = placesIn(grid, header, NAME_COLUMN);
  return [...grid.lines]
    .filter((line) => line.number > header.number)
    .map((line) => {
      const name = line.cells.get(place)?.text;
      if (name === undefined) throw new KeymootError(`Row ${line.number} has no name.`);
      return onOneLine(name);
    });
}

export function inviteesIn(source: Source): Promise<string[]> {
  return about(source, async () => {
    if (source.size > MAX_LIST_BYTES) {
      throw new KeymootError('The file is too large for a list of names: the limit is 4 MiB.');
    }
    const text = decodeText(new Uint8Array(await source.arrayBuffer()));
    if (text.includes('\0')) {
      throw new KeymootError('This is not a list of names. Save it as CSV or as plain text.');
    }
    return nameColumnIn(text) ?? namesIn(text);
  });
}
