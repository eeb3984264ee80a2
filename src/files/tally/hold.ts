import type { KeyShare } from '../../ceremony/group-key.ts';
import { toHex } from '../../codec/bytes.ts';
import { isRefusal, KeymootError } from '../../codec/error.ts';
import { at, oneTo } from '../../codec/lists.ts';
import { listed, plural } from '../../codec/text.ts';
import { holderLabel } from '../../identity/roster.ts';
import type { Engine } from '../../math/engine.ts';
import { decryptBatch, requestCode } from '../../paillier/reveal.ts';
import type { Definition } from '../../tally/definition.ts';
import { checkEndorsement, endorsementsNeeded, signEndorsement } from '../../tally/endorsement.ts';
import { entryHash } from '../../tally/entry.ts';
import { type CheckedList, checkCount, listHash } from '../../tally/list.ts';
import { type ClosedTally, checkKeyOf, type Stage, stageOf } from '../../tally/stages.ts';
import { tallyId } from '../../tally/tally.ts';
import type { Work } from '../../tally/work.ts';
import { about, loadOne, loadShare, type Source } from '../load.ts';
import { decryptionShareFile } from '../save.ts';
import type { Store } from '../store.ts';
import { checkClosed } from './checks.ts';
import { entryFacts, type TallyFacts, tallyFacts } from './facts.ts';
import type { Note } from './formats.ts';
import { checkHolderRecord, Guard, type Past, signRecord } from './holder-record.ts';
import { loadClosedTally, loadEndorsement } from './loading.ts';
import { endorsementFile, holderRecordFile } from './saving.ts';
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

const NO_RECORD =
  'This device has no record of what you have revealed with this key. If you have used your share elsewhere, import your record from there first, or a second total could pass unnoticed.';

interface Asked {
  readonly share: KeyShare;
  readonly closed: ClosedTally;
  readonly list: CheckedList;
  readonly stage: Stage;
  readonly guard: Guard;
  readonly note: Note;
  readonly past: Past;
}

/** Every check that comes before a holder endorses or decrypts. The quick ones go first. */
async function examine(
  work: Work,
  store: Store,
  shareFile: Source,
  request: Source,
): Promise<Asked> {
  const share = await loadShare(work.engine, shareFile);
  const closed = await loadClosedTally(request);
  const { tally, entries } = closed;
  const guard = new Guard(store, share.key);
  return about(request, async () => {
    checkKeyOf(tally, share.key);
    checkCount(tally, entries.length);
    const note: Note = {
      tally: tallyId(tally),
      list: await listHash(tally, entries),
      title: tally.definition.title,
      entries: entries.length,
      deed: 'revealed',
    };
    const past = await guard.check(note);
    const proved = work.proved ?? new Set<string>();
    // A list is noted only after this holder has checked its proofs, which may have taken minutes.
    if (past) for (const entry of entries) proved.add(toHex(await entryHash(entry)));
    const list = await checkClosed({ ...work, proved }, closed, share.key);
    const stage = await stageOf(work.engine, share.key, list, closed.firstStage);
    return { share, closed, list, stage, guard, note, past };
  });
}

/** A bad file is reported and left out, so that it cannot hold up the others. */
async function endorsersOf(
  { share, closed, list }: Asked,
  files: readonly Source[],
): Promise<{ endorsers: Set<number>; problems: string[] }> {
  const endorsements = [...closed.endorsements];
  const problems: string[] = [];
  for (const file of files) {
    try {
      endorsements.push(await loadEndorsement(file, share.key, list.hash));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      problems.push(error.message);
    }
  }
  const places = await Promise.all(
    endorsements.map((one) => checkEndorsement(share.key, list.hash, one)),
  );
  return { endorsers: new Set([share.index, ...places.filter((place) => place > 0)]), problems };
}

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

async function questionFor(asked: Asked, files: readonly Source[]): Promise<TallyQuestion> {
  const { share, closed, list, stage, guard, past } = asked;
  const { key } = share;
  const { definition } = closed.tally;
  const tally = tallyFacts(closed.tally, undefined, key);
  const counted = list.entries.map(entryFacts).sort(byName);
  const hasRecord = await guard.exists();

  const { endorsers, problems } = await endorsersOf(asked, files);
  const [have, need] = [endorsers.size, endorsementsNeeded(key)];
  const absent = oneTo(key.roster.length)
    .filter((index) => !endorsers.has(index))
    .map((index) => holderLabel(key.roster, index));
  const shortfall = `Counting you, ${have} of the ${need} holders it takes ${have === 1 ? 'has' : 'have'} endorsed this list of entries; ${someOf(absent)} ${absent.length === 1 ? 'has' : 'have'} not.`;
  const risk =
    "Someone could ask them for a total over a different list, and the difference could give away one person's entry.";
  // A strict list is noted as revealed only once it has had enough endorsements.
  const isShort = have < need && !(definition.strict && past === 'revealed');

  return {
    tally,
    holder: share.index,
    code: requestCode(stage.batch.request),
    stage: stage.counts ? 'totals' : 'counts',
    names: counted.map((entry) => entry.name),
    reveals: whatStageReveals(definition, stage),
    hasRecord,
    repeat: past === 'revealed',
    endorsements: { have, need, absent },
    warnings: [
      ...tally.warnings,
      ...namesakeWarnings(counted),
      ...(hasRecord ? [] : [NO_RECORD]),
      ...problems,
      ...(isShort && !definition.strict ? [`${shortfall} ${risk}`] : []),
    ],
    refusal:
      isShort && definition.strict
        ? `This tally is strict, so it cannot be decrypted yet. ${shortfall}`
        : undefined,
  };
}

/** Makes every check that `answerTally` makes. It notes nothing, and computes nothing to send. */
export async function reviewTally(
  work: Work,
  store: Store,
  share: Source,
  request: Source,
  endorsements: readonly Source[] = [],
): Promise<TallyQuestion> {
  return questionFor(await examine(work, store, share, request), endorsements);
}

/** Binds the holder to this list of entries, and gives their signed word of it. */
export async function endorseTally(
  work: Work,
  store: Store,
  shareFile: Source,
  request: Source,
): Promise<File> {
  const { share, list, guard, note } = await examine(work, store, shareFile, request);
  await about(request, () => guard.bind({ ...note, deed: 'endorsed' }));
  return endorsementFile(list.tally, await signEndorsement(share, list.hash));
}

/** The holder's decryption share. It is not computed until their record has the list. */
export async function answerTally(
  work: Work,
  store: Store,
  shareFile: Source,
  request: Source,
  endorsements: readonly Source[] = [],
): Promise<File> {
  const asked = await examine(work, store, shareFile, request);
  const { refusal } = await questionFor(asked, endorsements);
  if (refusal) throw new KeymootError(refusal);
  const { share, stage, guard, note } = asked;
  await about(request, () => guard.bind(note));
  return decryptionShareFile(await decryptBatch(work.engine, share.key, share, stage.batch));
}

export async function exportHolderRecord(
  engine: Engine,
  store: Store,
  shareFile: Source,
): Promise<File> {
  const share = await loadShare(engine, shareFile);
  const notes = await new Guard(store, share.key).notes();
  return holderRecordFile(await signRecord(share, notes), share.index);
}

/** Adds the holder's own record to this device's, and gives the number of tallies in the file. */
export async function importHolderRecord(
  engine: Engine,
  store: Store,
  shareFile: Source,
  file: Source,
): Promise<number> {
  const share = await loadShare(engine, shareFile);
  const record = await loadOne(file, 'holder-record');
  await about(file, () => checkHolderRecord(record, share));
  const { notes } = record;
  await new Guard(store, share.key).merge(notes);
  return new Set(notes.map((note) => toHex(note.tally))).size;
}
