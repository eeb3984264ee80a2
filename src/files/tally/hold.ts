import { toHex } from '../../codec/bytes.ts';
import { isRefusal, KeymootError } from '../../codec/error.ts';
import { oneTo } from '../../codec/lists.ts';
import { holderLabel } from '../../identity/roster.ts';
import { decryptBatch } from '../../paillier/reveal.ts';
import { checkEndorsement, endorsementsNeeded, signEndorsement } from '../../tally/endorsement.ts';
import { entryHash } from '../../tally/entry.ts';
import { checkCount, listHash } from '../../tally/list.ts';
import { type ClosedTally, checkKeyOf, stageOf } from '../../tally/stages.ts';
import { tallyId } from '../../tally/tally.ts';
import type { Work } from '../../tally/work.ts';
import { about, loadShare, type Source } from '../load.ts';
import { decryptionShareFile } from '../save.ts';
import type { Store } from '../store.ts';
import { checkClosed } from './checks.ts';
import type { Note } from './formats.ts';
import { Guard } from './holder-record.ts';
import { loadClosedTally, loadEndorsement } from './loading.ts';
import {
  type Backing,
  type Examined,
  questionFor,
  strictRefusal,
  type TallyQuestion,
} from './question.ts';
import { endorsementFile } from './saving.ts';

interface Asked extends Examined {
  readonly closed: ClosedTally;
  readonly guard: Guard;
  readonly note: Note;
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
async function backingOf(
  { share, closed, list, past }: Asked,
  files: readonly Source[],
): Promise<Backing> {
  const { key } = share;
  const endorsements = [...closed.endorsements];
  const problems: string[] = [];
  for (const file of files) {
    try {
      endorsements.push(await loadEndorsement(file, key, list.hash));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      problems.push(error.message);
    }
  }
  const places = await Promise.all(
    endorsements.map((one) => checkEndorsement(key, list.hash, one)),
  );
  const endorsers = new Set([share.index, ...places.filter((place) => place > 0)]);
  const [have, need] = [endorsers.size, endorsementsNeeded(key)];
  const absent = oneTo(key.roster.length)
    .filter((index) => !endorsers.has(index))
    .map((index) => holderLabel(key.roster, index));
  // A strict list is noted as revealed only once it has had enough endorsements.
  const isShort = have < need && !(list.tally.definition.strict && past === 'revealed');
  return { endorsements: { have, need, absent }, isShort, problems };
}

/** Makes every check that `answerTally` makes. It notes nothing, and computes nothing to send. */
export async function reviewTally(
  work: Work,
  store: Store,
  share: Source,
  request: Source,
  endorsements: readonly Source[] = [],
): Promise<TallyQuestion> {
  const asked = await examine(work, store, share, request);
  return questionFor(asked, await backingOf(asked, endorsements), await asked.guard.exists());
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
  const { share, list, stage, guard, note } = asked;
  const backing = await backingOf(asked, endorsements);
  if (backing.isShort && list.tally.definition.strict)
    throw new KeymootError(strictRefusal(backing));
  await about(request, () => guard.bind(note));
  return decryptionShareFile(await decryptBatch(work.engine, share.key, share, stage.batch));
}
