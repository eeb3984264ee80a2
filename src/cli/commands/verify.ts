import type { Command } from 'commander';
import { type FileFacts, inspect } from '../../files/inspect.ts';
import { loadKey } from '../../files/load.ts';
import { compute } from '../compute.ts';
import { keyRows, rehearsalNote, requestRows, table } from '../describe.ts';
import { readFiles } from '../input.ts';
import { print } from '../terminal.ts';

export function verify(command: Command): void {
  command
    .description('say what any file is, and check it')
    .option('--key <PUBLIC>', 'also check that the file belongs to this public key')
    .argument('<FILE>', 'a key, share, transcript, ciphertext or decryption share')
    .action(async (path: string, options: { key?: string }) => {
      const keyPaths = options.key === undefined ? [] : [options.key];
      const [file, keyFile] = await readFiles([path, ...keyPaths]);
      const key = keyFile && (await loadKey(keyFile));
      print(describe(await compute({ doing: 'Checking' }, (engine) => inspect(engine, file, key))));
    });
}

function describe(facts: FileFacts): string[] {
  const { title, secrecy, use, keyId, key, request, checked, unchecked } = facts;
  return [
    `${title}.`,
    secrecy,
    use,
    ...rehearsalNote(key),
    '',
    ...table([
      ['Key id', keyId],
      ...(key ? keyRows(key) : []),
      ...(request ? requestRows(request) : []),
    ]),
    '',
    ...checked.map((finding) => `Checked: ${finding}`),
    ...(unchecked ? [`Not checked: ${unchecked}`] : []),
  ];
}
