import { type Command, InvalidArgumentError } from 'commander';
import { KeymootError } from '../../codec/error.ts';
import { plural } from '../../codec/text.ts';
import { defineTally, type TallySpec } from '../../services/tally/define.ts';
import { invitationRows, linkAt } from '../../sheets/invitees/invitations.ts';
import type { ListAnswers } from '../../sheets/invitees/list.ts';
import { toCsv } from '../../sheets/write.ts';
import { DEFAULT_MAX_ROWS, MIN_ENTRIES } from '../../tally/definition.ts';
import { askedRows } from '../../tally/facts.ts';
import { entryCount } from '../../tally/list.ts';
import { canAsk, confirm } from '../confirm.ts';
import { table } from '../describe.ts';
import { UsageError } from '../exit.ts';
import { readFiles } from '../input.ts';
import { commaList, keyOption, repeatable, wholeNumber } from '../options.ts';
import { writeWithResult } from '../output-folder.ts';
import { printFile, say } from '../terminal.ts';
import { showInvitees, withListOptions } from './invitees.ts';
import { tallyRows, warningLines } from './showing.ts';

/** Where `keymoot serve` puts the app, for links that will only be given to `tally enter`. */
const LOCAL_APP = 'http://localhost:8080/';

interface NewOptions extends ListAnswers {
  readonly key: string;
  readonly min: number;
  readonly title?: string;
  readonly options?: readonly string[];
  readonly picks?: number;
  readonly column?: readonly string[];
  readonly groups?: readonly string[];
  readonly maxRows?: number;
  readonly strict?: boolean;
  readonly open?: boolean;
  readonly invitees?: string;
  readonly links?: string;
  readonly url?: string;
  readonly yes?: boolean;
}

function webAddress(typed: string): string {
  if (/^https?:/i.test(typed) && URL.canParse(typed)) return typed;
  throw new InvalidArgumentError('It must be an address such as https://keys.example.org.');
}

function columnFrom(typed: string): { name: string; low: string; high: string } {
  // In 0...100 the third point would make the bound 0.1.
  const [, name, low, high] = /^(.*):([^:]*[^:.])\.\.(?!\.)([^:]+)$/.exec(typed) ?? [];
  if (name !== undefined && low !== undefined && high !== undefined) return { name, low, high };
  throw new UsageError('Write a column as NAME:LOW..HIGH, such as pay:-1000.00..1000.00.');
}

function specOf({ options, column, picks, groups, maxRows, ...rest }: NewOptions): TallySpec {
  const rules = { minimum: rest.min, strict: rest.strict, open: rest.open };
  if (options !== undefined && !column) {
    if (groups !== undefined || maxRows !== undefined) {
      throw new UsageError('A poll takes neither --groups nor --max-rows.');
    }
    return {
      kind: 'poll',
      title: rest.title ?? 'Poll',
      ...rules,
      options,
      picks,
    };
  }
  if (options !== undefined || !column) {
    throw new UsageError('Give either --options, for a poll, or --column, for a sum.');
  }
  if (picks !== undefined) throw new UsageError('A sum does not take --picks.');
  const layout = { columns: column.map(columnFrom), groups, maxRows };
  return { kind: 'sum', title: rest.title ?? 'Sum', ...rules, ...layout };
}

export function defineCommand(command: Command): void {
  command
    .description('define a poll or a sum, and print the tally')
    .addOption(keyOption())
    .requiredOption('--min <M>', `the fewest entries to reveal, from ${MIN_ENTRIES}`, wholeNumber)
    .option('--title <TITLE>', 'what contributors and holders see')
    .option(
      '--options <a,b,c>',
      'make a poll with these options; repeat for more, and put "double quotes" round one with a comma',
      commaList,
    )
    .option('--picks <M>', 'let a ballot pick up to this many options (default: 1)', wholeNumber)
    .option('--column <NAME:LOW..HIGH>', 'make a sum with this column; repeat for more', repeatable)
    .option('--groups <a,b,c>', 'total the rows of each of these groups apart', commaList)
    .option(
      '--max-rows <N>',
      `the most rows in one entry (default: ${DEFAULT_MAX_ROWS})`,
      wholeNumber,
    )
    .option('--strict', 'make holders refuse a list of entries that too few have endorsed')
    .option('--open', 'let anyone with the link enter, under any name and any number of times');
  withListOptions(command)
    .option('--links <FILE>', "write the invitees' personal links to this new CSV file")
    .option('--url <URL>', 'the address of the app, for links', webAddress)
    .option('--yes', 'do not ask about the invitees first, even on a terminal')
    .action(async (options: NewOptions) => {
      const { links, url } = options;
      const spec = specOf(options);
      if ((options.invitees === undefined) !== (links === undefined)) {
        throw new UsageError('Give --invitees and --links together, or neither.');
      }
      if ((options.invitees === undefined) !== (options.open === true)) {
        throw new UsageError(
          'Give either --invitees, or --open to let anyone with the link enter any number of times.',
        );
      }
      const listPaths = options.invitees === undefined ? [] : [options.invitees];
      const [keyFile, listFile] = await readFiles([options.key, ...listPaths]);
      const invitees = listFile && (await showInvitees(listFile, options));
      if (invitees && !options.yes && canAsk() && !(await confirm('Make their links?'))) {
        throw new KeymootError('You did not agree, so no tally was made.');
      }
      const { file, tally, fragment, invitations } = await defineTally(keyFile, {
        ...spec,
        invitees,
      });
      if (links !== undefined) {
        const text = toCsv(invitationRows(invitations, url ?? LOCAL_APP));
        writeWithResult(links, { text, secret: true });
        say(
          `${links} holds ${plural(invitations.length, 'personal link')}. Send each person only theirs.`,
        );
      }
      const asked = askedRows(tally.definition).flatMap(([label, items]) =>
        items.map((item, i) => [i === 0 ? label : '', item] as const),
      );
      say(...table([...tallyRows(tally), ...asked, ['Room for', entryCount(tally.capacity)]]));
      if (url !== undefined && fragment) say(`Link: ${linkAt(url, fragment)}`);
      say(...warningLines(tally, tally.warnings));
      await printFile(file);
    });
}
