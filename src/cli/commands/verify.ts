import type { Command } from 'commander';
import { KeymootError } from '../../codec/error.ts';
import { withFileName } from '../../codec/source.ts';
import { loadAnyKey } from '../../formats/load.ts';
import { describeOther, type FileFacts, inspect } from '../../services/inspect/inspect.ts';
import { withMark } from '../../services/inspect/superseded.ts';
import { compute, numbersIn } from '../compute.ts';
import { keyRows, rehearsalNote, requestRows, table } from '../describe.ts';
import { readFiles } from '../input.ts';
import { type PassphraseOptions, passphraseOption, unlocked } from '../passphrase.ts';
import { tallyStore } from '../tally/working.ts';
import { print } from '../terminal.ts';

export function verifyCommand(command: Command): void {
  command
    .description('say what any file is, and check it')
    .option('--key <PUBLIC>', 'also check that the file belongs to this public key')
    .addOption(passphraseOption())
    .argument('<FILE>', 'a key, share, transcript, ciphertext, request, answer, proof or evidence')
    .action(async (path: string, options: { key?: string } & PassphraseOptions) => {
      const keyPaths = options.key === undefined ? [] : [options.key];
      const [given, keyFile] = await readFiles([path, ...keyPaths]);
      const file = await unlocked(given, options);
      const other = await describeOther(file);
      if (other) {
        print([`${other.title}.`, other.secrecy, other.use]);
        // Status 0 would vouch for a result or a page that anyone could have edited.
        await withFileName(file, () =>
          Promise.reject(new KeymootError('Nothing in it can be checked.')),
        );
      }
      const key = keyFile && (await loadAnyKey(keyFile));
      const job = { doing: 'Checking', numbers: numbersIn(file) };
      const facts = await compute(job, (engine) => inspect(engine, file, key));
      print(describe(await withMark(tallyStore(), file, facts), file !== given));
    });
}

function describe(facts: FileFacts, isLocked: boolean): string[] {
  const { title, secrecy, use, keyId, key, request, checked, unchecked, values } = facts;
  return [
    `${title}.`,
    secrecy,
    ...(isLocked ? ['It is saved under a passphrase.'] : []),
    use,
    ...rehearsalNote(key),
    '',
    ...table([
      ...(keyId ? [['Key id', keyId] as const] : []),
      ...(key ? keyRows(key) : []),
      ...(request ? requestRows(request) : []),
    ]),
    '',
    ...checked.map((finding) => `Checked: ${finding}`),
    ...(unchecked ? [`Not checked: ${unchecked}`] : []),
    ...(values ? ['', 'It proves:', ...values] : []),
  ];
}
