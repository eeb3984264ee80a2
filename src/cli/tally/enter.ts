import { type Command, Option } from 'commander';
import { KeymootError } from '../../codec/error.ts';
import { plural } from '../../codec/text.ts';
import { about, type Source } from '../../files/load.ts';
import { readTable } from '../../files/sheets/read.ts';
import { type Answers, CHOICES } from '../../files/sheets/table.ts';
import { enterTally, openTally } from '../../files/tally/contribute.ts';
import { isTallyLink } from '../../files/tally/links.ts';
import { type Contribution, placeOf } from '../../tally/contribution.ts';
import type { Poll, Sum } from '../../tally/definition.ts';
import { table } from '../describe.ts';
import { UsageError } from '../exit.ts';
import { readFiles } from '../input.ts';
import { collect } from '../options.ts';
import { printFile, say } from '../terminal.ts';
import { tallyRows, warningLines } from './showing.ts';
import { tallyStore, working } from './working.ts';

type Options = Answers & {
  readonly name?: string;
  readonly choice?: readonly string[];
  readonly abstain?: boolean;
  readonly table?: string;
};

const TOPICS: Readonly<Record<keyof typeof CHOICES, string>> = {
  decimal: 'the decimal mark, where the table leaves it open',
  blanks: 'what to do with blank cells',
  totals: "what to do with the table's own total rows",
  hidden: 'what to do with hidden rows',
  percent: 'how to read a percentage',
  precision: 'what to do with figures that have too many decimal places',
};

export function enter(command: Command): void {
  command
    .description('encrypt and prove a vote or a table, and print the entry')
    .argument('<TALLY>', "the tally's file, its link, or a file that holds the link")
    .option('--name <NAME>', 'your name, unless the link is personal')
    .option('--choice <OPTION>', 'vote for this option; repeat to pick more', collect)
    .option('--abstain', 'enter a ballot that picks nothing')
    .option('--table <FILE>', 'add up the rows of this CSV, TSV or xlsx file')
    .option('--sheet <NAME>', "which of a workbook's sheets to read");
  for (const [topic, help] of Object.entries(TOPICS)) {
    const choices = CHOICES[topic as keyof typeof CHOICES];
    command.addOption(new Option(`--${topic} <HOW>`, help).choices(choices));
  }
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
  return about(sheet, async () => {
    const reading = readTable(new Uint8Array(await sheet.arrayBuffer()), sum, answers);
    if (reading.ok) {
      say(`Read ${plural(reading.rows.length, 'row')}.`, ...reading.notes);
      return { rows: reading.rows };
    }
    for (const { text } of reading.problems) say(text);
    for (const { topic, text, choices } of reading.questions) {
      say(text, ...table(choices.map(({ answer, label }) => [`--${topic} ${answer}`, label])));
    }
    throw new KeymootError('No entry was made, because of what is listed above.');
  });
}
