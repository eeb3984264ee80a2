import { listed, plural } from '../codec/text.ts';

/** The most names that a sentence can carry. */
const MAX_NAMES = 6;

/** "Ada, Ben and Cy", or the first few "and 40 others". */
export function fewNames(names: readonly string[]): string {
  if (names.length <= MAX_NAMES) return listed(names);
  const shown = names.slice(0, MAX_NAMES / 2);
  return listed([...shown, plural(names.length - shown.length, 'other')]);
}

export function namesOf(people: readonly { readonly name: string }[]): string {
  return fewNames(people.map(({ name }) => name));
}
