import { listed } from '../../codec/text.ts';
import { resultRows } from '../../sheets/result-rows.ts';
import type { TallyFacts } from '../../tally/facts.ts';
import type { ColumnTotal, GroupResult, Result, Total } from '../../tally/result.ts';
import { type LabelledRow, REHEARSAL_NOTE } from '../describe.ts';

export function tallyRows({ definition, code, key }: TallyFacts): LabelledRow[] {
  return [
    ['Title', definition.title],
    ['Tally code', code],
    ['Minimum', `${definition.minimum} entries`],
    ['Key fingerprint', key.fingerprint],
    ['Holders', `any ${key.threshold} of ${listed(key.holders)}`],
  ];
}

export function warningLines({ key }: TallyFacts, warnings: readonly string[]): string[] {
  return [...warnings, ...(key.rehearsal ? [REHEARSAL_NOTE] : [])].map(
    (text) => `Warning: ${text}`,
  );
}

/** Text to the left and figures to the right. */
export function resultLines(result: Result, minimum: number): string[] {
  const rows = resultRows(result, minimum);
  const text = (cell: (typeof rows)[number][number] = ''): string =>
    typeof cell === 'string' ? cell : cell.decimal;
  return rows.map((row) => {
    const cells = row.map((cell, c) => {
      const width = Math.max(...rows.map((other) => text(other[c]).length));
      const isFigure = rows.some((other) => typeof other[c] !== 'string');
      return isFigure ? text(cell).padStart(width) : text(cell).padEnd(width);
    });
    return `  ${cells.join('  ')}`;
  });
}

/** Every revealed total, in the order of the definition. */
export function resultValues(result: Result): string[] {
  const totals: readonly Total[] =
    result.kind === 'poll' ? result.totals : result.groups.flatMap((group) => group.totals ?? []);
  return totals.map(({ total }) => total);
}

function keyed<T extends { readonly name?: string | undefined }>(
  items: readonly T[],
  value: (item: T) => unknown,
): object {
  return Object.fromEntries(items.map((item) => [item.name, value(item)]));
}

function groupJson({ count, rows, totals }: GroupResult): object {
  if (!totals) return { count, withheld: true };
  const each = (field: keyof ColumnTotal): object => keyed(totals, (column) => column[field]);
  return { count, totals: each('total'), rows, means: each('mean') };
}

export function resultJson(result: Result): string {
  const { count } = result;
  if (result.kind === 'poll') {
    const totals = keyed(result.totals, ({ total }) => total);
    return JSON.stringify({ count, totals, abstentions: result.abstentions });
  }
  const whole = result.groups.find((group) => group.name === undefined);
  return JSON.stringify(
    whole ? groupJson(whole) : { count, groups: keyed(result.groups, groupJson) },
  );
}

export function countsJson(count: number, counts: readonly GroupResult[]): string {
  return JSON.stringify({ count, groups: keyed(counts, (group) => ({ count: group.count })) });
}
