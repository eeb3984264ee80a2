import { type GroupKey, headerOf } from '../../ceremony/group-key.ts';
import { isRefusal } from '../../codec/error.ts';
import { at } from '../../codec/lists.ts';
import { toPlainText } from '../../codec/text.ts';
import { columnOf } from '../../tally/decimals.ts';
import { checkDefinition, DEFAULT_MAX_ROWS, type Definition } from '../../tally/definition.ts';
import { onceEach } from '../../tally/endorsement.ts';
import type { Entry } from '../../tally/entry.ts';
import { type Judged, judgeEntries } from '../../tally/judge.ts';
import {
  checkCount,
  flawSentence,
  listHash,
  REPEATS_CIPHERTEXT,
  repeaters,
} from '../../tally/list.ts';
import { createTally, type WholeTally } from '../../tally/tally.ts';
import type { Work } from '../../tally/work.ts';
import { loadKey, loadOne, type Source } from '../load.ts';
import { checkLayout } from '../sheets/headers.ts';
import type { OutputCell } from '../sheets/table.ts';
import { type EntryFacts, entryFacts, type TallyFacts, tallyFacts } from './facts.ts';
import { fragmentFor } from './links.ts';
import { loadClosedTally, loadEndorsement, loadTally } from './loading.ts';
import { closedTallyFile, tallyFile } from './saving.ts';
import { type Standing, standing } from './standing.ts';

/** A tally as its organiser types it. */
export type TallySpec = {
  readonly title: string;
  readonly minimum: number;
  readonly strict?: boolean | undefined;
  /** Without these, anyone who has the link may enter. */
  readonly invitees?: readonly string[] | undefined;
} & (
  | {
      readonly kind: 'poll';
      readonly options: readonly string[];
      readonly picks?: number | undefined;
    }
  | {
      readonly kind: 'sum';
      /** Bounds are decimals such as "-1000.00", which also set the column's decimal places. */
      readonly columns: readonly { name: string; low: string; high: string }[];
      readonly groups?: readonly string[] | undefined;
      readonly maxRows?: number | undefined;
    }
);

/** Secret, and in no file of the tally's: whoever has it can enter under that name. */
export interface PersonalLink {
  readonly name: string;
  readonly fragment: string;
}

export interface NewTally {
  readonly file: File;
  readonly tally: TallyFacts;
  /** The end of the one link, if anyone may enter. */
  readonly fragment?: string | undefined;
  readonly invitations: readonly PersonalLink[];
}

function trimmed(names: readonly string[]): string[] {
  return names.map((name) => name.trim());
}

function definitionOf(spec: TallySpec): Definition {
  const rules = { title: spec.title.trim(), minimum: spec.minimum, strict: spec.strict ?? false };
  if (spec.kind === 'poll') {
    return { kind: 'poll', ...rules, options: trimmed(spec.options), picks: spec.picks ?? 1 };
  }
  return {
    kind: 'sum',
    ...rules,
    columns: spec.columns.map(({ name, low, high }) => columnOf(name.trim(), low, high)),
    groups: trimmed(spec.groups ?? []),
    maxRows: spec.maxRows ?? DEFAULT_MAX_ROWS,
  };
}

export async function defineTally(keyFile: Source, spec: TallySpec): Promise<NewTally> {
  const definition = definitionOf(spec);
  checkDefinition(definition);
  if (definition.kind === 'sum') checkLayout(definition);
  const header = headerOf(await loadKey(keyFile));
  const names = spec.invitees && trimmed(spec.invitees);
  const { tally, passes } = await createTally(header, definition, names);
  return {
    file: tallyFile(tally),
    tally: tallyFacts(tally),
    fragment: names ? undefined : fragmentFor(tally),
    invitations: passes.map((pass) => ({ name: pass.name, fragment: fragmentFor(tally, pass) })),
  };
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

/** What became of one file: it has either an `entry` or a `reason`, which starts with its name. */
export interface EntryVerdict {
  readonly file: string;
  readonly entry?: EntryFacts;
  readonly reason?: string;
}

async function judgeFiles(
  work: Work,
  tally: WholeTally,
  files: readonly Source[],
): Promise<{ verdicts: EntryVerdict[]; good: Judged[] }> {
  const read: (Entry | string)[] = [];
  for (const file of files) {
    try {
      read.push(await loadOne(file, 'tally-entry'));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      read.push(error.message);
    }
  }
  const entries = read.filter((item) => typeof item !== 'string');
  const judged = await judgeEntries(work, tally, entries);
  let next = 0;
  const verdicts = read.map((item, i): EntryVerdict => {
    const file = at(files, i).name;
    if (typeof item === 'string') return { file, reason: item };
    const verdict = at(judged, next++);
    return verdict.flaw
      ? rejection(file, item, verdict.flaw)
      : { file, entry: entryFacts(verdict) };
  });
  return { verdicts, good: judged.filter(({ flaw }) => !flaw) };
}

function rejection(file: string, entry: Entry, flaw: string): EntryVerdict {
  return { file, reason: `${toPlainText(file)}: ${flawSentence(entry, flaw)}` };
}

/** One verdict for each file, in order. Only a bad tally is an error. */
export async function checkEntries(
  work: Work,
  tally: Source,
  files: readonly Source[],
): Promise<EntryVerdict[]> {
  return (await judgeFiles(work, await loadTally(tally), files)).verdicts;
}

export interface Closing {
  readonly tally: TallyFacts;
  readonly verdicts: readonly EntryVerdict[];
  readonly standing: Standing;
  /** For the holders. Without it, `refusal` says why the tally cannot close. */
  readonly request?: File;
  readonly refusal?: string;
}

/** Lists each author's latest good entry. The same entries give the same request, in any order. */
export async function closeTally(
  work: Work,
  source: Source,
  files: readonly Source[],
): Promise<Closing> {
  const tally = await loadTally(source);
  const facts = tallyFacts(tally);
  const judged = await judgeFiles(work, tally, files);
  const byReceipt = new Map(judged.good.map((good) => [entryFacts(good).receipt, good.entry]));
  const entryOf = ({ receipt }: EntryFacts): Entry => byReceipt.get(receipt) as Entry;

  const latest = standing(facts, judged.good.map(entryFacts));
  const repeats = repeaters(tally, latest.counted.map(entryOf));
  const verdicts = judged.verdicts.map((verdict) =>
    verdict.entry && repeats.has(entryOf(verdict.entry))
      ? rejection(verdict.file, entryOf(verdict.entry), REPEATS_CIPHERTEXT)
      : verdict,
  );
  const kept = latest.counted.filter((entry) => !repeats.has(entryOf(entry)));
  const closing = {
    tally: facts,
    verdicts,
    standing: { ...standing(facts, kept), replaced: latest.replaced },
  };
  try {
    checkCount(tally, kept.length);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { ...closing, refusal: error.message };
  }
  const closed = { tally, entries: kept.map(entryOf), endorsements: [], firstStage: [] };
  return { ...closing, request: closedTallyFile(closed) };
}

/** The same request, with these endorsements beside those that it has. After a reshare it takes the new `key`. */
export async function attachEndorsements(
  request: Source,
  files: readonly Source[],
  key?: GroupKey,
): Promise<File> {
  const closed = await loadClosedTally(request);
  const list = await listHash(closed.tally, closed.entries);
  const endorsements = [...closed.endorsements];
  for (const file of files) {
    endorsements.push(await loadEndorsement(file, key ?? closed.tally.key, list));
  }
  return closedTallyFile({ ...closed, endorsements: onceEach(endorsements) });
}
