import type { Findings } from './findings.ts';
import type { Line } from './grid.ts';

/** A row with whichever of its figures could be read. */
export interface Candidate {
  readonly line: Line;
  /** The text beside its figures, but for the name of a group. */
  readonly labels: readonly string[];
  readonly figures: readonly (bigint | undefined)[];
}

const WORDS =
  '(?:sub|grand)?-?tota(?:ls?|le[sn]?|al|ux|lt|is)|sum(?:s|a|me|ma)?|somm[ae]|soma|gesamt\\p{L}*|insgesamt|zwischensumme|ergebnis|razem|celkem|yhteensä|toplam|итого|всего|average|overall|合計|合计|总计|小計';
const TOTAL_LABEL = new RegExp(`^[^\\p{L}]*(?:${WORDS})(?!\\p{L})|\\s(?:${WORDS})[ :]*$`, 'iu');
const MAX_LABEL_LENGTH = 80;
/** With fewer rows above it, a row that equals their sum is likely chance: 1, 2, 3. */
const ROWS_BEYOND_CHANCE = 3;

function isMarked({ line, labels }: Candidate): boolean {
  return (
    labels.some((label) => label.length <= MAX_LABEL_LENGTH && TOTAL_LABEL.test(label)) ||
    [...line.cells.values()].some((cell) => cell.kind === 'number' && cell.summary)
  );
}

function plus(sums: readonly bigint[], { figures }: Candidate): bigint[] {
  return figures.map((figure, i) => (sums[i] ?? 0n) + (figure ?? 0n));
}

function equals({ figures }: Candidate, sums: readonly bigint[]): boolean {
  return (
    figures.some(Boolean) &&
    figures.every((figure, i) => figure === undefined || figure === sums[i])
  );
}

/** A total needs no label, but it is the last row. */
function isBareTotal(rows: readonly Candidate[], findings: Findings): boolean {
  const [previous, last] = rows.slice(-2);
  const above = rows.slice(0, -1);
  if (!previous || !last || above.length < 2 || !equals(last, above.reduce(plus, []))) return false;
  const place = `row ${last.line.number}`;
  const setApart =
    last.line.number > previous.line.number + 1 || last.line.cells.size < previous.line.cells.size;
  if (setApart || above.length >= ROWS_BEYOND_CHANCE || findings.answers.totals) {
    return findings.ask('totals', place) !== 'keep';
  }
  findings.note('Counted, though it equals the sum of the rows above it', place);
  return false;
}

/**
 * Drops the sheet's own totals. A row that both says it is a total and adds up as one goes with a
 * note. A row that does only one of the two is asked about.
 */
export function withoutTotals(rows: readonly Candidate[], findings: Findings): Line[] {
  const marked = new Set(rows.filter(isMarked));
  const plain = rows.filter((row) => !marked.has(row));
  const whole = plain.reduce(plus, []);
  const dropped = new Set<Candidate>();
  let section: bigint[] = [];
  for (const row of rows) {
    if (!marked.has(row)) {
      section = plus(section, row);
      continue;
    }
    const place = `row ${row.line.number}`;
    if (findings.answers.totals !== 'keep' && (equals(row, whole) || equals(row, section))) {
      findings.note("Left out as the sheet's own total", place);
      dropped.add(row);
    } else if (findings.ask('totals', place) !== 'keep') dropped.add(row);
    section = [];
  }
  const last = plain.at(-1);
  if (last && dropped.size === 0 && isBareTotal(plain, findings)) dropped.add(last);
  return rows.filter((row) => !dropped.has(row)).map(({ line }) => line);
}
