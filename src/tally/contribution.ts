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

/** What one person enters: options by their place from 0, with none to abstain, or a table. */
export type Contribution =
  { readonly choices: readonly number[] } | { readonly rows: readonly Row[] };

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

/** A refusal gives a figure's place, since the figure itself is private. */
export function subtotalsOf({ columns, groups, maxRows }: Sum, given: Contribution): Subtotal[] {
  if (!('rows' in given)) throw new KeymootError('This tally takes figures, not a vote.');
  const { rows } = given;
  if (rows.length < 1 || rows.length > maxRows) {
    throw new KeymootError(`An entry holds 1 to ${plural(maxRows, 'row')}, not ${rows.length}.`);
  }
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
