import type { OutputCell } from '../sheets/table.ts';

/** Secret, and in no file of the tally's: whoever has it can enter under that name. */
export interface PersonalLink {
  readonly name: string;
  readonly fragment: string;
}

/** `pageUrl` is where the app is served. */
export function linkAt(pageUrl: string, fragment: string): string {
  return Object.assign(new URL(pageUrl), { search: '', hash: fragment }).href;
}

export function invitationRows(links: readonly PersonalLink[], pageUrl: string): OutputCell[][] {
  return [
    ['Name', 'Link'],
    ...links.map(({ name, fragment }) => [name, linkAt(pageUrl, fragment)]),
  ];
}
