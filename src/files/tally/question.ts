import type { KeyShare } from '../../ceremony/group-key.ts';
import { at } from '../../codec/lists.ts';
import { listed, plural } from '../../codec/text.ts';
import { requestCode } from '../../paillier/reveal.ts';
import type { Definition } from '../../tally/definition.ts';
import type { CheckedList } from '../../tally/list.ts';
import type { Stage } from '../../tally/stages.ts';
import { entryFacts, type TallyFacts, tallyFacts } from './facts.ts';
import type { Past } from './holder-record.ts';
import { byName, namesakeWarnings } from './standing.ts';

/** What a holder sees before agreeing, once every entry has been checked and added up. */
export interface TallyQuestion {
  readonly tally: TallyFacts;
  /** The holder who is being asked, counted from 1. */
  readonly holder: number;
  /** For the organiser and the holders to compare. */
  readonly code: string;
  /** `counts` is the first of the two stages of a sum with groups. */
  readonly stage: 'counts' | 'totals';
  /** Who entered. */
  readonly names: readonly string[];
  /** What this request reveals, to follow the word "Reveals". */
  readonly reveals: string;
  /** Whether this device has a record of what was revealed with this key. */
  readonly hasRecord: boolean;
  /** Whether the record already has this list of entries as revealed. */
  readonly repeat: boolean;
  /** The holder who is being asked counts as one, since answering binds them as endorsing does. */
  readonly endorsements: {
    readonly have: number;
    readonly need: number;
    readonly absent: readonly string[];
  };
  /** All of them, the tally's own and those about the record and the endorsements. */
  readonly warnings: readonly string[];
  /** Why a strict tally cannot be answered yet. It can still be endorsed. */
  readonly refusal?: string | undefined;
}

/** A request that has passed a holder's checks. */
export interface Examined {
  readonly share: KeyShare;
  readonly list: CheckedList;
  readonly stage: Stage;
  readonly past: Past;
}

/** How far the holders have endorsed its list. */
export interface Backing {
  readonly endorsements: TallyQuestion['endorsements'];
  readonly isShort: boolean;
  /** Why any file of an endorsement was left out. */
  readonly problems: readonly string[];
}

const NO_RECORD =
  'This device has no record of what you have revealed with this key. If you have used your share elsewhere, import your record from there first, or a second total could pass unnoticed.';

const RISK =
  "Someone could ask them for a total over a different list, and the difference could give away one person's entry.";

function whatStageReveals(definition: Definition, { counts }: Stage): string {
  if (definition.kind === 'poll') return 'the votes for each option, and the abstentions';
  if (!counts) return 'how many entries have rows in each group';
  const columns = listed(definition.columns.map((column) => column.name));
  const totals = `the number of rows and the total of ${columns}`;
  if (definition.groups.length === 0) return totals;
  const where = (shown: boolean): string[] =>
    definition.groups.filter((_, g) => at(counts, g) >= definition.minimum === shown);
  const withheld = where(false).length > 0 ? `, and nothing for ${listed(where(false))}` : '';
  return `${totals}, for ${listed(where(true))}${withheld}`;
}

/** The first few, since a key may have a thousand holders. */
function someOf(names: readonly string[]): string {
  const shown = 12;
  if (names.length <= shown) return listed(names);
  return listed([...names.slice(0, shown), plural(names.length - shown, 'other')]);
}

function shortfall({ endorsements: { have, need, absent } }: Backing): string {
  return `It takes ${need} holders to endorse this list of entries, and counting you there ${have === 1 ? 'is' : 'are'} ${have}; ${someOf(absent)} ${absent.length === 1 ? 'has' : 'have'} not.`;
}

export function strictRefusal(backing: Backing): string {
  return `This tally is strict, so it cannot be decrypted yet. ${shortfall(backing)}`;
}

export function questionFor(
  { share, list, stage, past }: Examined,
  backing: Backing,
  hasRecord: boolean,
): TallyQuestion {
  const { definition } = list.tally;
  const { endorsements, isShort, problems } = backing;
  const tally = tallyFacts(list.tally, undefined, share.key);
  const counted = list.entries.map(entryFacts).sort(byName);
  return {
    tally,
    holder: share.index,
    code: requestCode(stage.batch.request),
    stage: stage.counts ? 'totals' : 'counts',
    names: counted.map((entry) => entry.name),
    reveals: whatStageReveals(definition, stage),
    hasRecord,
    repeat: past === 'revealed',
    endorsements,
    warnings: [
      ...tally.warnings,
      ...namesakeWarnings(counted),
      ...(hasRecord ? [] : [NO_RECORD]),
      ...problems,
      ...(isShort && !definition.strict ? [`${shortfall(backing)} ${RISK}`] : []),
    ],
    refusal: isShort && definition.strict ? strictRefusal(backing) : undefined,
  };
}
