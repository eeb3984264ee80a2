import { KeymootError } from '../codec/error.ts';
import { at, times } from '../codec/lists.ts';
import { listed, plural } from '../codec/text.ts';
import { boundsText } from './decimals.ts';
import { type Poll, plainForm, type Sum } from './definition.ts';

export interface Row {
  /** Its place among the groups, or 0 if there are none. */
  readonly group: number;
  /** One for each column, in whole numbers of its last decimal place. */
  readonly values: readonly bigint[];
}

/**
 * What one person enters: options by their place from 0, with none to abstain, or rows, or the
 * subtotals of a table whose rows were checked as it was read.
 */
export type Contribution =
  | { readonly choices: readonly number[] }
  | { readonly rows: readonly Row[] }
  | { readonly subtotals: readonly Subtotal[] };

/** One entry's rows in one group, added up. */
export interface Subtotal {
  readonly rows: bigint;
  readonly totals: readonly bigint[];
}

function isPlaceIn(length: number, place: number): boolean {
  return Number.isInteger(place) && place >= 0 && place < length;
}

/** Whatever its case and spacing. A refusal does not quote what was typed, which is private. */
export function placeOf(noun: string, names: readonly string[], typed: string): number {
  const place = names.map(plainForm).indexOf(plainForm(typed));
  if (place >= 0) return place;
  const quoted = listed(names.map((name) => `"${name}"`));
  throw new KeymootError(`That is not among the ${noun}s, which are ${quoted}.`);
}

export function choicesOf({ options, picks }: Poll, given: Contribution): readonly number[] {
  if (!('choices' in given)) throw new KeymootError('This tally takes a vote, not figures.');
  const { choices } = given;
  if (!choices.every((choice) => isPlaceIn(options.length, choice))) {
    throw new KeymootError('A choice is not among the options.');
  }
  if (new Set(choices).size < choices.length) {
    throw new KeymootError('An option can be picked only once.');
  }
  if (choices.length > picks) {
    throw new KeymootError(`A ballot picks ${plural(picks, 'option')} at most.`);
  }
  return choices;
}

export function rowCount(subtotals: readonly Subtotal[]): number {
  return subtotals.reduce((sum, { rows }) => sum + Number(rows), 0);
}

function checkRowCount({ maxRows }: Sum, count: number): void {
  if (count < 1 || count > maxRows) {
    throw new KeymootError(`An entry holds 1 to ${plural(maxRows, 'row')}, not ${count}.`);
  }
}

function checked(sum: Sum, subtotals: readonly Subtotal[]): readonly Subtotal[] {
  checkRowCount(sum, rowCount(subtotals));
  const fits = ({ rows, totals }: Subtotal): boolean =>
    totals.length === sum.columns.length &&
    sum.columns.every(
      ({ low, high }, c) => at(totals, c) >= low * rows && at(totals, c) <= high * rows,
    );
  if (subtotals.length === (sum.groups.length || 1) && subtotals.every(fits)) return subtotals;
  throw new KeymootError("The figures do not fit the tally's columns and groups.");
}

/** A refusal gives a figure's place, since the figure itself is private. */
export function subtotalsOf(sum: Sum, given: Contribution): readonly Subtotal[] {
  if ('choices' in given) throw new KeymootError('This tally takes figures, not a vote.');
  if ('subtotals' in given) return checked(sum, given.subtotals);
  const { columns, groups } = sum;
  const { rows } = given;
  checkRowCount(sum, rows.length);
  const subtotals = times(groups.length || 1, () => ({ rows: 0n, totals: columns.map(() => 0n) }));
  for (const [i, { group, values }] of rows.entries()) {
    if (!isPlaceIn(subtotals.length, group) || values.length !== columns.length) {
      throw new KeymootError(`Row ${i + 1} does not fit the tally's columns and groups.`);
    }
    const subtotal = at(subtotals, group);
    subtotal.rows += 1n;
    for (const [c, column] of columns.entries()) {
      const value = at(values, c);
      if (typeof value !== 'bigint' || value < column.low || value > column.high) {
        throw new KeymootError(
          `In row ${i + 1}, "${column.name}" must be from ${boundsText(column)}.`,
        );
      }
      subtotal.totals[c] = at(subtotal.totals, c) + value;
    }
  }
  return subtotals;
}
