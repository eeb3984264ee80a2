import { KeymootError } from '../codec/error.ts';
import type { Hashable } from '../codec/hash.ts';
import { isPlainText, plural } from '../codec/text.ts';
import { abs } from '../math/integers.ts';

export const MIN_ENTRIES = 3;
export const MAX_ENTRIES = 10_000;
export const MAX_OPTIONS = 32;
export const MAX_COLUMNS = 32;
export const MAX_GROUPS = 32;
export const MAX_ROWS = 1_000_000;
export const DEFAULT_MAX_ROWS = 100_000;
const MAX_PLACES = 9;
/** Of a bound, counting its decimal places. */
const MAX_BOUND_DIGITS = 24;
export const MAX_TITLE_LENGTH = 200;
export const MAX_LABEL_LENGTH = 100;

/** Bounds are whole numbers of the last decimal place: with two places, 12.50 is 1250. */
export interface Column {
  readonly name: string;
  readonly low: bigint;
  readonly high: bigint;
  readonly places: number;
}

interface Rules {
  readonly title: string;
  /** No total over fewer entries is revealed. */
  readonly minimum: number;
  /** Whether holders refuse a list of entries that too few of them have endorsed. */
  readonly strict: boolean;
}

export interface Poll extends Rules {
  readonly kind: 'poll';
  readonly options: readonly string[];
  /** A ballot picks from one to this many options, or abstains. */
  readonly picks: number;
}

export interface Sum extends Rules {
  readonly kind: 'sum';
  /** The bounds hold for each row. */
  readonly columns: readonly Column[];
  /** Empty if there is one total over all rows. */
  readonly groups: readonly string[];
  /** In one entry, over all its groups. */
  readonly maxRows: number;
}

export type Definition = Poll | Sum;

export function hasGroups(definition: Definition): boolean {
  return definition.kind === 'sum' && definition.groups.length > 0;
}

export function definitionParts(definition: Definition): Hashable {
  const { kind, title, minimum, strict } = definition;
  if (kind === 'poll') return [kind, title, minimum, strict, definition.options, definition.picks];
  const columns = definition.columns.map((c) => [c.name, c.low, c.high, c.places]);
  return [kind, title, minimum, strict, columns, definition.groups, definition.maxRows];
}

/** Names that people would take for one name have the same plain form. */
export function plainForm(name: string): string {
  return name.normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase();
}

/** `what` starts the refusal, as in "The title". */
export function checkLabel(what: string, label: string, maxLength = MAX_LABEL_LENGTH): void {
  if (label.trim() === '') throw new KeymootError(`${what} cannot be empty.`);
  if (label.length > maxLength) {
    throw new KeymootError(`${what} can have ${maxLength} characters at most.`);
  }
  if (!isPlainText(label)) {
    throw new KeymootError(`${what} cannot hold hidden or control characters.`);
  }
}

export function checkNames(noun: string, names: readonly string[], min: number, max: number): void {
  if (names.length < min || names.length > max) {
    throw new KeymootError(`There must be ${min} to ${plural(max, noun)}, not ${names.length}.`);
  }
  const seen = new Set<string>();
  for (const [i, name] of names.entries()) {
    checkLabel(`The name of ${noun} ${i + 1}`, name);
    if (seen.has(plainForm(name))) throw new KeymootError(`Two ${noun}s are called "${name}".`);
    seen.add(plainForm(name));
  }
}

function checkCount(what: string, count: number, min: number, max: number): void {
  if (Number.isInteger(count) && count >= min && count <= max) return;
  throw new KeymootError(`${what} must be from ${min} to ${max.toLocaleString('en')}.`);
}

function checkColumn({ name, low, high, places }: Column): void {
  checkCount(`The number of decimal places of "${name}"`, places, 0, MAX_PLACES);
  if (low >= high) {
    throw new KeymootError(`The lower bound of "${name}" must be below its upper bound.`);
  }
  if ([low, high].some((bound) => abs(bound) >= 10n ** BigInt(MAX_BOUND_DIGITS))) {
    throw new KeymootError(`The bounds of "${name}" can have ${MAX_BOUND_DIGITS} digits at most.`);
  }
}

export function checkDefinition(definition: Definition): void {
  checkLabel('The title', definition.title, MAX_TITLE_LENGTH);
  checkCount('The minimum number of entries', definition.minimum, MIN_ENTRIES, MAX_ENTRIES);
  if (definition.kind === 'poll') {
    const { options, picks } = definition;
    checkNames('option', options, 2, MAX_OPTIONS);
    checkCount('The number of options that a ballot may pick', picks, 1, options.length);
    return;
  }
  const { columns, groups, maxRows } = definition;
  const names = columns.map((column) => column.name);
  checkNames('column', names, 1, MAX_COLUMNS);
  columns.forEach(checkColumn);
  if (groups.length > 0) checkNames('group', groups, 2, MAX_GROUPS);
  checkCount('The most rows in one entry', maxRows, 1, MAX_ROWS);
}
