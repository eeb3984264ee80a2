import { at } from '../codec/lists.ts';
import { decimalText, meanText } from './decimals.ts';
import type { Poll, Sum } from './definition.ts';

/** Figures are exact decimals, but for a mean, which is rounded to two more places. */
export interface Total {
  readonly name: string;
  readonly total: string;
}

export interface ColumnTotal extends Total {
  /** For each row. */
  readonly mean: string;
}

export interface PollResult {
  readonly kind: 'poll';
  /** How many entries were counted, abstentions among them. */
  readonly count: number;
  readonly abstentions: number;
  readonly totals: readonly Total[];
}

/** A group below the minimum is withheld: it has neither rows nor totals. */
export interface GroupResult {
  /** A sum without groups has one group, with no name. */
  readonly name?: string | undefined;
  /** How many entries have rows in it. */
  readonly count: number;
  readonly rows?: number | undefined;
  readonly totals?: readonly ColumnTotal[] | undefined;
}

export interface SumResult {
  readonly kind: 'sum';
  readonly count: number;
  readonly groups: readonly GroupResult[];
}

export type Result = PollResult | SumResult;

export function pollResult({ options }: Poll, count: number, slots: readonly bigint[]): PollResult {
  return {
    kind: 'poll',
    count,
    abstentions: Number(at(slots, options.length)),
    totals: options.map((name, i) => ({ name, total: String(at(slots, i)) })),
  };
}

export function groupResult(
  { columns, groups }: Sum,
  group: number,
  count: number,
  slots: readonly bigint[] | undefined,
): GroupResult {
  const named = groups.length > 0 ? { name: at(groups, group), count } : { count };
  if (!slots) return named;
  const rows = at(slots, 0);
  const totals = columns.map(({ name, low, places }, c) => {
    const total = at(slots, c + 1) + low * rows;
    return { name, total: decimalText(total, places), mean: meanText(total, rows, places) };
  });
  return { ...named, rows: Number(rows), totals };
}
