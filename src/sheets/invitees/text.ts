// Lists that are typed or pasted, where a comma may be part of a name.
import { KeymootError } from '../../codec/error.ts';
import { type Line, textCell } from '../grid.ts';
import { isHeaderRow, roleOf } from './headers.ts';
import { EMAIL, type Invitee } from './invitations.ts';

/** A quoted cell, which may run over several lines, or else one line. */
const ROW = /[,; \t]{0,99}"((?:[^"]|""){0,999})"[,; \t]{0,99}(?:\n|$)|([^\n]*)\n?/g;
const ADDRESS = new RegExp(`[<(["]?(?:mailto:)?(${EMAIL.source})[>)\\]"]?`, 'gu');
const LOOSE_ENDS = /^[\s,;|]+|[\s,;:|–-]{1,99}$/g;
/** A spreadsheet may save all of its empty rows. */
const MAX_LINES = 2 ** 21;
const MAX_LINE_LENGTH = 100_000;
const SEPARATORS = ['\t', ';', ',', '|'];

export function hasLetters(text: string): boolean {
  return /\p{L}/u.test(text);
}

/** Each line as a row of one cell. A quotation mark that is never closed is part of a name. */
export function* wholeLines(text: string): Generator<Line> {
  const unix = text.replace(/\r\r?\n|\r/g, '\n').replace(/^\ufeff?("?sep=.*\n)?|\cZ$/gi, '');
  let number = 0;
  for (const [, quoted, bare = ''] of unix.matchAll(ROW)) {
    if (++number > MAX_LINES || bare.length > MAX_LINE_LENGTH) {
      throw new KeymootError(
        'The text has too many lines, or too long a line, for a list of names.',
      );
    }
    if (!quoted && bare === '') continue;
    const cell = textCell(
      quoted?.replaceAll('""', '"') ?? bare.replace(/^[,;\s]+|[,;\s]{1,99}$/g, ''),
    );
    if (cell) yield { number, hidden: false, cells: new Map([[0, cell]]) };
  }
}

function withoutAddresses(text: string): string {
  if (!EMAIL.test(text)) return text;
  return text
    .replace(ADDRESS, '')
    .replace(LOOSE_ENDS, '')
    .replace(/^"([^"]*)"$|^'(.*)'$/, '$1$2');
}

/** One person, or several as a mail program copies them: Ada <a@x.org>; Ben <b@x.org>. */
export function peopleIn(cell: string): Invitee[] {
  return cell.split(/(?<=@[^\s<>]{1,253}>)\s?[,;](?=.)/).map((text) => ({
    name: withoutAddresses(text).replace(/\s+/g, ' ').trim().normalize(),
    email: EMAIL.exec(text)?.[0],
  }));
}

/** "Doe, Jo" is a name, but "Doe,Chair" and "Doe, 555 0100" are cells. */
function hasCells(line: string): boolean {
  const parts = line.split(',');
  return /[;|]|,\S/.test(line) || (parts.length > 1 && !parts.every(hasLetters));
}

export function hasHeaderRow(lines: readonly string[]): boolean {
  return lines.some((line) =>
    SEPARATORS.some((separator) => isHeaderRow(line.split(separator).filter(hasLetters))),
  );
}

export function isTable(lines: readonly string[]): boolean {
  const rests = lines.filter((line) => peopleIn(line).length === 1).map(withoutAddresses);
  // No name holds a tab, a quoted cell, or the gap that an address leaves between other cells.
  if (hasHeaderRow(lines) || rests.some((rest) => /\t|"[,;]"|,,|;;/.test(rest))) return true;
  const role = roleOf(lines[0] ?? '');
  if (role === 'name' || role === 'full') return false;
  return rests.filter(hasCells).length > (2 / 3) * lines.length;
}
