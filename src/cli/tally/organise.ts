import type { Command } from 'commander';
import { KeymootError } from '../../codec/error.ts';
import { listed, plural } from '../../codec/text.ts';
import { loadKey } from '../../formats/load.ts';
import { attachEndorsements, type Closing, closeTally } from '../../services/tally/close.ts';
import { entryCount } from '../../tally/list.ts';
import { canAsk, confirm } from '../confirm.ts';
import { isStandardInput, readFiles } from '../input.ts';
import { print, printFile, say } from '../terminal.ts';
import { areLarge, working } from './working.ts';

async function judge(paths: readonly [string, ...string[]]): Promise<Closing> {
  const [tally, ...entries] = await readFiles(paths);
  const closing = await working('Checking entries', areLarge(entries), (work) =>
    closeTally(work, tally, entries),
  );
  for (const { reason } of closing.verdicts) if (reason) say(reason);
  return closing;
}

function report({ standing: { counted, replaced, missing, warnings } }: Closing): string[] {
  return [
    ...replaced.map(
      ({ name, receipt }) => `The entry ${receipt} of "${name}" is replaced by a later one.`,
    ),
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...(missing.length > 0 ? [`No entry from ${listed(missing)}.`] : []),
    `Counting ${entryCount(counted.length)}.`,
  ];
}

function takingEntries(command: Command): Command {
  return command
    .argument('<TALLY>', "the tally's file")
    .argument('<ENTRY...>', 'the entries that have come in, in any order');
}

export function check(command: Command): void {
  takingEntries(command)
    .description('say which entries would count and who is missing, without closing')
    .action(async (path: string, entries: string[]) => {
      const closing = await judge([path, ...entries]);
      const lines = closing.standing.counted.map(({ receipt, name }) => `${receipt}  ${name}`);
      print([...lines, ...report(closing)]);
      const rejected = closing.verdicts.filter(({ reason }) => reason).length;
      if (rejected > 0) throw new KeymootError(`${plural(rejected, 'file')} cannot be counted.`);
    });
}

export function closeCommand(command: Command): void {
  takingEntries(command)
    .description('check the entries, and print the request for the holders')
    .option('--yes', 'do not ask first, even on a terminal')
    .action(async (path: string, entries: string[], { yes }: { yes?: boolean }) => {
      const paths = [path, ...entries] as const;
      const closing = await judge(paths);
      const { request, refusal = '' } = closing;
      if (!request) throw new KeymootError(refusal);
      say(
        ...report(closing),
        'Closing is final: a holder who has answered this request refuses any other.',
      );
      const asks = !yes && canAsk() && !paths.some(isStandardInput);
      if (asks && !(await confirm('Close the tally?'))) {
        throw new KeymootError('You did not agree, so the tally stays open.');
      }
      await printFile(request);
    });
}

export function attachCommand(command: Command): void {
  command
    .description("print a request with holders' endorsements added")
    .option('--key <PUBLIC>', 'the new public key, if it has been reshared since the tally began')
    .argument('<REQUEST>', 'the closed tally')
    .argument('<ENDORSEMENT...>', 'from "keymoot tally endorse"')
    .action(async (path: string, paths: string[], options: { key?: string }) => {
      const [request, ...endorsements] = await readFiles([path, ...paths]);
      const [keyFile] = await readFiles(options.key === undefined ? [] : [options.key]);
      await printFile(
        await attachEndorsements(request, endorsements, keyFile && (await loadKey(keyFile))),
      );
    });
}
