import type { Command } from 'commander';
import { KeymootError } from '../../codec/error.ts';
import type { Source } from '../../codec/source.ts';
import { isTallyLink } from '../../formats/tally/links.ts';
import { enterTally, openTally } from '../../services/tally/contribute.ts';
import type { Answers } from '../../sheets/table.ts';
import { type Contribution, placeOf } from '../../tally/contribution.ts';
import type { Poll, Sum } from '../../tally/definition.ts';
import { table } from '../describe.ts';
import { UsageError } from '../exit.ts';
import { readFiles } from '../input.ts';
import { repeatable } from '../options.ts';
import { printFile, say } from '../terminal.ts';
import { addAnswerOptions, figuresIn } from './figures.ts';
import { tallyRows, warningLines } from './showing.ts';
import { tallyStore, working } from './working.ts';

type Options = Answers & {
  readonly name?: string;
  readonly choice?: readonly string[];
  readonly abstain?: boolean;
  readonly table?: string;
};

export function enterCommand(command: Command): void {
  command
    .description('encrypt and prove a vote or a table, and print the entry')
    .argument('<TALLY>', "the tally's file, its link, or a file that holds the link")
    .option('--name <NAME>', 'your name, unless the link is personal')
    .option('--choice <OPTION>', 'vote for this option; repeat to pick more', repeatable)
    .option('--abstain', 'enter a ballot that picks nothing')
    .option('--table <FILE>', 'add up the rows of this CSV, TSV, xlsx, xls or ods file');
  addAnswerOptions(command);
  command.action(async (given: string, options: Options) => {
    if (
      [options.choice, options.abstain, options.table].filter((x) => x !== undefined).length !== 1
    ) {
      throw new UsageError('Give one of --choice, --abstain and --table.');
    }
    const tablePaths = options.table === undefined ? [] : [options.table];
    const [source, sheet] = isTallyLink(given)
      ? ([given, ...(await readFiles(tablePaths))] as const)
      : await readFiles([given, ...tablePaths]);
    const tally = await openTally(source);
    if (tally.invited === 0 && options.name === undefined) {
      throw new UsageError('Give your name with --name.');
    }
    const { definition } = tally;
    const contribution =
      definition.kind === 'poll'
        ? voteIn(definition, options)
        : await rowsIn(definition, sheet, options);
    const { file, entry } = await working('Proving', definition.kind === 'sum', (work) =>
      enterTally(work, tallyStore(), source, options.name, contribution),
    );
    say(
      ...table([...tallyRows(tally), ['Your name', entry.name], ['Your receipt', entry.receipt]]),
      tally.reveals,
      ...warningLines(tally, tally.warnings),
      'Confirm the fingerprint with a holder, then send the entry to the organiser.',
    );
    await printFile(file);
  });
}

function voteIn({ options }: Poll, { choice = [], table: path }: Options): Contribution {
  if (path !== undefined) throw new KeymootError('This tally is a poll, so give --choice.');
  return { choices: choice.map((typed) => placeOf('option', options, typed)) };
}

function rowsIn(sum: Sum, sheet: Source | undefined, answers: Answers): Promise<Contribution> {
  if (!sheet) throw new KeymootError('This tally is a sum, so give --table.');
  return figuresIn(sum, sheet, answers);
}
