import { listed, plural } from '../codec/text.ts';

/** "Ada, Ben and Cy" up to `most` names, and then only `shown` of them "and 40 others". */
export function fewNames(names: readonly string[], most = 6, shown = most / 2): string {
  if (names.length <= most) return listed(names);
  return listed([...names.slice(0, shown), plural(names.length - shown, 'other')]);
}

/** For where each name calls for a decision. */
export const someNames = (names: readonly string[]): string => fewNames(names, 12, 12);

export function namesOf(people: readonly { readonly name: string }[]): string {
  return fewNames(people.map(({ name }) => name));
}
