import type { Command } from 'commander';
import { KeymootError } from '../../codec/error.ts';
import { at } from '../../codec/lists.ts';
import { listed } from '../../codec/text.ts';
import type { Source } from '../../files/load.ts';
import { answerTally, endorseTally, reviewTally } from '../../files/tally/hold.ts';
import { exportHolderRecord, importHolderRecord } from '../../files/tally/holder-record.ts';
import type { TallyQuestion } from '../../files/tally/question.ts';
import { entryCount } from '../../tally/list.ts';
import { compute } from '../compute.ts';
import { canAsk, confirm } from '../confirm.ts';
import { table } from '../describe.ts';
import { UsageError } from '../exit.ts';
import { isStandardInput, readFiles } from '../input.ts';
import { type PassphraseOptions, passphraseOption, unlocked } from '../passphrase.ts';
import { printFile, say } from '../terminal.ts';
import { tallyRows, warningLines } from './showing.ts';
import { areLarge, tallyStore, working } from './working.ts';

interface Options extends PassphraseOptions {
  readonly share: string;
  readonly yes?: boolean;
}

function describe(question: TallyQuestion): string[] {
  const { tally, holder, code, names, reveals, repeat, endorsements, warnings } = question;
  return [
    `You have checked all ${entryCount(names.length)} and added them up yourself.`,
    ...table([
      ...tallyRows(tally),
      ['You are', `${at(tally.key.holders, holder - 1)} (holder ${holder})`],
      ['Entered', listed(names)],
      ['Reveals', reveals],
      ['Endorsed by', `${endorsements.have}, counting you; it takes ${endorsements.need}`],
      ['Request code', code],
    ]),
    ...warningLines(tally, warnings),
    repeat
      ? 'You have agreed to this list of entries before.'
      : 'Once you agree, you will refuse any other list of entries for this tally.',
  ];
}

/** Shows the holder what they are asked, and does `deed` if they agree. */
function ask(
  deed: typeof answerTally | typeof endorseTally,
  share: Source,
  request: Source,
  yes: boolean | undefined,
): Promise<void> {
  const [verb, noun] =
    deed === endorseTally
      ? ['Endorse this list of entries', 'endorsement']
      : ['Make your decryption share', 'decryption share'];
  const store = tallyStore();
  return working('Checking entries', areLarge([request]), async (work) => {
    const question = await reviewTally(work, store, share, request);
    if (question.refusal && deed === answerTally) throw new KeymootError(question.refusal);
    say(...describe(question));
    if (!yes && !(await confirm(`${verb}?`))) {
      throw new KeymootError(`You did not agree, so no ${noun} was made.`);
    }
    await printFile(await deed(work, store, share, request));
  });
}

/** What `keymoot share` does with a closed tally. */
export function shareForTally(share: Source, request: Source, yes?: boolean): Promise<void> {
  return ask(answerTally, share, request, yes);
}

function takingShare(command: Command): Command {
  return command
    .requiredOption('--share <SHARE>', 'your secret key share file')
    .addOption(passphraseOption());
}

export function endorse(command: Command): void {
  takingShare(command)
    .description('check a closed tally, and print your word to reveal no other list of its entries')
    .option('--yes', 'skip the question, but none of the checks')
    .argument('<REQUEST>', 'the closed tally')
    .action(async (path: string, options: Options) => {
      const paths = [options.share, path] as const;
      if (!options.yes && (!canAsk() || paths.some(isStandardInput))) {
        throw new UsageError('There is no terminal to ask on, so pass --yes to endorse.');
      }
      const [share, request] = await readFiles(paths);
      await ask(endorseTally, await unlocked(share, options), request, options.yes);
    });
}

export function exportRecord(command: Command): void {
  takingShare(command)
    .description('print your record of what you have revealed, to move it with your share')
    .action(async (options: Options) => {
      const share = await unlocked((await readFiles([options.share]))[0], options);
      await printFile(
        await compute({ doing: 'Checking' }, (engine) =>
          exportHolderRecord(engine, tallyStore(), share),
        ),
      );
    });
}

export function importRecord(command: Command): void {
  takingShare(command)
    .description("add your record from another device to this one's")
    .argument('<FILE>', 'from "keymoot tally export-record", or from the app')
    .action(async (path: string, options: Options) => {
      const [given, file] = await readFiles([options.share, path]);
      const share = await unlocked(given, options);
      const count = await compute({ doing: 'Checking' }, (engine) =>
        importHolderRecord(engine, tallyStore(), share, file),
      );
      say(`Imported your record of ${count} ${count === 1 ? 'tally' : 'tallies'}.`);
    });
}
