import { KeymootError } from '../../codec/error.ts';
import { about, type Source } from '../load.ts';
import { decodeText } from '../sheets/delimited.ts';

const MAX_LIST_BYTES = 4 * 2 ** 20;
const HEADER = /^(names?|invitees?|e-?mails?)$/i;

/** One name on each line, as typed or as a spreadsheet saves a single column. */
export function namesIn(text: string): string[] {
  const names = text
    .split(/[\r\n]+/)
    .map((line) => line.replace(/[,;]+\s*$/, '').trim())
    .map((line) => /^"(.*)"$/.exec(line)?.[1]?.replaceAll('""', '"').trim() ?? line)
    .filter((name) => name !== '');
  return HEADER.test(names[0] ?? '') ? names.slice(1) : names;
}

export function inviteesIn(source: Source): Promise<string[]> {
  return about(source, async () => {
    if (source.size > MAX_LIST_BYTES) {
      throw new KeymootError('The file is too large for a list of names: the limit is 4 MiB.');
    }
    const bytes = new Uint8Array(await source.arrayBuffer());
    return namesIn(decodeText(bytes, { columns: [], maxRows: 0 }));
  });
}
