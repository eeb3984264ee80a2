import { KeymootError } from '../../codec/error.ts';
import { at } from '../../codec/lists.ts';
import { plural } from '../../codec/text.ts';
import { ColumnReader, isBlank, type Surroundings } from './column-reader.ts';
import { Findings, someOf } from './findings.ts';
import { addressOf, columnLetters, type Grid, type Line, quoted } from './grid.ts';
import { hasGroups, nameKey, placesIn } from './headers.ts';
import type { Layout, Row } from './table.ts';
import { type Candidate, withoutTotals } from './totals.ts';

const SPARE_ROWS = 1000;

function tooManyRows(count: number, { maxRows }: Layout): KeymootError {
  return new KeymootError(
    `The table has ${plural(count, 'row')}, but an entry may have at most ${maxRows.toLocaleString('en')}.`,
  );
}

/** An unquoted 1,200 is two cells, and moves every later cell into the wrong column. */
function withoutSplitRows(grid: Grid, header: Line, findings: Findings): Line[] {
  const body = grid.lines.filter(({ number }) => number > header.number);
  const { width: expected = Infinity } = header;
  const even = body.every(({ width }) => width === body[0]?.width);
  return body.filter((line) => {
    if ((line.width ?? 0) <= expected) return true;
    const spills = [...line.cells.keys()].some((column) => column >= expected);
    if (!spills && (even || grid.separator !== ',')) return true;
    findings.problem(
      addressOf(line, expected),
      `lies beyond the last header, so a ${quoted(grid.separator ?? '')} may have split one of the row's cells in two`,
    );
    return false;
  });
}

/** Reads the rows under a header. What `findings` then holds decides whether they may be used. */
export function readRows(grid: Grid, header: Line, layout: Layout, findings: Findings): Row[] {
  const places = placesIn(header, layout);
  const groupPlace = hasGroups(layout) ? places.at(-1) : undefined;
  const groups = new Map(layout.groups?.map((name, index) => [nameKey(name), index]));
  for (const [place, { text }] of header.cells) {
    if (!places.includes(place)) {
      findings.note(
        'Not asked for, and left out',
        `column ${columnLetters(place)} ${quoted(text)}`,
      );
    }
  }

  const repeatsHeader = ({ cells }: Line): boolean =>
    places.every((place) => cells.get(place)?.text === header.cells.get(place)?.text);
  const body = withoutSplitRows(grid, header, findings).filter((line) => {
    if (!repeatsHeader(line)) {
      return !line.hidden || findings.ask('hidden', `row ${line.number}`) !== 'skip';
    }
    findings.note('Left out as a repeat of the header', `row ${line.number}`);
    return false;
  });

  // Reading figures is the slow step, and totals and blanks cannot account for this many.
  if (body.length > 2 * layout.maxRows + SPARE_ROWS) throw tooManyRows(body.length, layout);

  const readers = layout.columns.map((column, i) => new ColumnReader(column, at(places, i), body));
  const around: Surroundings = {
    marks: new Set(readers.flatMap(({ marks }) => [...marks])),
    commaSeparated: grid.separator === ',',
  };

  // A first look, whose complaints are dropped: a total row may well be out of bounds or blank.
  const unheard = new Findings({ ...findings.answers, blanks: undefined, precision: 'round' });
  const candidateOf = (line: Line): Candidate => ({
    line,
    labels: [...line.cells]
      .filter(([place, { text }]) => place !== groupPlace || !groups.has(nameKey(text)))
      .map(([, { text }]) => text),
    figures: readers.map((reader) => reader.figure(line, around, unheard)),
  });

  const groupOf = (line: Line): number | undefined => {
    if (groupPlace === undefined) return 0;
    const text = line.cells.get(groupPlace)?.text;
    const group = text === undefined ? undefined : groups.get(nameKey(text));
    if (group !== undefined) return group;
    const known = someOf((layout.groups ?? []).map(quoted));
    return findings.problem(
      addressOf(line, groupPlace),
      `${text === undefined ? 'is blank' : `holds ${quoted(text)}`}, but the groups are ${known}`,
    );
  };

  const skipsBlank = (line: Line): boolean => {
    if (findings.answers.blanks !== 'skip') return false;
    const blank = places.find((place) => isBlank(line.cells.get(place)));
    return blank !== undefined && findings.ask('blanks', addressOf(line, blank)) === 'skip';
  };

  const lines = withoutTotals(body.map(candidateOf), findings).filter((line) => !skipsBlank(line));
  if (lines.length > layout.maxRows) throw tooManyRows(lines.length, layout);
  return lines.flatMap((line) => {
    const group = groupOf(line);
    const values = readers.map((reader) => reader.bounded(line, around, findings));
    return group !== undefined && values.every((value) => value !== undefined)
      ? [{ group, values }]
      : [];
  });
}
