import type { GroupResult, Result } from '../tally/result.ts';
import type { OutputCell } from './table.ts';

function number(value: number | string): OutputCell {
  return { decimal: String(value) };
}

/** A withheld group's size is left vague: "1" would tell a reader whose figure is missing. */
export function entriesCell(count: number, minimum: number): OutputCell {
  return count < minimum ? `fewer than ${minimum}` : number(count);
}

/** A result as a table with a header, to show or to export. */
export function resultRows(result: Result, minimum: number): OutputCell[][] {
  if (result.kind === 'poll') {
    return [
      ['Option', 'Votes'],
      ...result.totals.map(({ name, total }) => [name, number(total)]),
      ['(Abstentions)', number(result.abstentions)],
    ];
  }
  const grouped = result.groups.some((group) => group.name !== undefined);
  const header = [...(grouped ? ['Group'] : []), 'Column', 'Total', 'Mean', 'Rows', 'Entries'];
  return [header, ...result.groups.flatMap((group) => groupRows(group, minimum))];
}

function groupRows({ name, count, rows, totals }: GroupResult, minimum: number): OutputCell[][] {
  const start = name === undefined ? [] : [name];
  if (!totals || rows === undefined)
    return [[...start, '(Withheld)', '', '', '', entriesCell(count, minimum)]];
  return totals.map((column) => [
    ...start,
    column.name,
    ...[column.total, column.mean, rows, count].map(number),
  ]);
}
