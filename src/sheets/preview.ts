import { decimalText } from '../tally/decimals.ts';
import { GROUP_HEADER, type Layout, type OutputCell, type Row, type Subtotal } from './table.ts';

// The tables that a contributor checks before an entry is made. Each starts with its header.

function figuresOf({ columns }: Layout, values: readonly bigint[]): OutputCell[] {
  return columns.map(({ places }, i) => ({ decimal: decimalText(values[i] ?? 0n, places) }));
}

/** Nothing where there are no groups. */
function groupCell({ groups = [] }: Layout, group?: number): string[] {
  if (groups.length === 0) return [];
  return [group === undefined ? GROUP_HEADER : (groups[group] ?? '')];
}

export function rowsTable(layout: Layout, rows: readonly Row[]): OutputCell[][] {
  return [
    [...groupCell(layout), ...layout.columns.map(({ name }) => name)],
    ...rows.map(({ group, values }) => [...groupCell(layout, group), ...figuresOf(layout, values)]),
  ];
}

export function totalsTable(layout: Layout, subtotals: readonly Subtotal[]): OutputCell[][] {
  return [
    [...groupCell(layout), 'Rows', ...layout.columns.map(({ name }) => name)],
    ...subtotals.map(({ rows, totals }, group) => [
      ...groupCell(layout, group),
      { decimal: String(rows) },
      ...figuresOf(layout, totals),
    ]),
  ];
}
