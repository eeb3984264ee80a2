// From a list of entries to a result. See "What a holder decrypts" in docs/protocol/tallies.md.
import { KeymootError } from '../codec/error.ts';
import { hash } from '../codec/hash.ts';
import { at, oneTo } from '../codec/lists.ts';
import { keyAt } from '../keys/epochs.ts';
import { fingerprint, type GroupKey, type KeyShare } from '../keys/group-key.ts';
import type { Engine } from '../math/engine.ts';
import { Parts } from '../paillier/parts.ts';
import { type DecryptionShare, decryptBatch } from '../paillier/reveal.ts';
import { type Batch, combinePartials, isValidPartial } from '../paillier/threshold.ts';
import { hasGroups } from './definition.ts';
import { type Endorsement, everyHolder } from './endorsement.ts';
import type { Entry } from './entry.ts';
import { shapeOf } from './entry-formats.ts';
import type { CheckedList } from './list.ts';
import { groupResult, pollResult, type Result } from './result.ts';
import { type Pack, unpackTotals } from './shape.ts';
import { applyForms } from './statement.ts';
import type { Tally, WholeTally } from './tally.ts';

/** A request to the holders. It names no ciphertext to decrypt: each holder works those out. */
export interface ClosedTally {
  readonly tally: WholeTally;
  readonly entries: readonly Entry[];
  readonly endorsements: readonly Endorsement[];
  /** In a second stage, the decryption shares that answered the first. Otherwise empty. */
  readonly firstStage: readonly DecryptionShare[];
}

interface TallyBatch extends Batch {
  readonly strict: boolean;
}

/** What the holders decrypt in one go. */
export interface TallyStage {
  readonly batch: TallyBatch;
  /** The number of entries in each group, if this stage reveals totals, and not those numbers. */
  readonly counts?: readonly number[];
}

export function checkKeyOf(tally: Tally, key: GroupKey): void {
  const { epoch } = tally.key;
  // A tally outlives a reshare, which changes the fingerprint.
  const then = epoch < key.epoch ? keyAt(key, epoch) : key;
  if (fingerprint(tally.key) !== fingerprint(then)) {
    if (tally.key.n === key.n && epoch > key.epoch) {
      throw new KeymootError(
        `Your share or public key is stale: it is of epoch ${key.epoch}, and the tally is of epoch ${epoch}.`,
      );
    }
    throw new KeymootError(
      `The tally was made for another key, whose fingerprint is ${fingerprint(tally.key)}.`,
    );
  }
}

/** A part's proof covers whom its maker went without, so nobody else can add or strike out a name. */
function asProved(batch: Batch, without: readonly number[] | undefined): Batch {
  return without ? { ...batch, request: hash('tally without', batch.request, without) } : batch;
}

export async function makePart(
  engine: Engine,
  share: KeyShare,
  batch: Batch,
  without: readonly number[],
): Promise<DecryptionShare> {
  if (without.length === 0) return decryptBatch(engine, share.key, share, batch);
  const part = await decryptBatch(engine, share.key, share, asProved(batch, without));
  return { ...part, request: batch.request, without };
}

/** Whether it names other holders of the key, in rising order, and the tally lets it name any. */
function mayGoWithout(
  key: GroupKey,
  batch: TallyBatch,
  { index, without }: DecryptionShare,
): boolean {
  if (!without) return true;
  const others = oneTo(everyHolder(key).length).filter((j) => j !== index && without.includes(j));
  return !batch.strict && others.join() === without.join();
}

export function partsFor(engine: Engine, key: GroupKey, batch: TallyBatch): Parts<DecryptionShare> {
  return new Parts(
    key,
    batch.request,
    async (part) =>
      mayGoWithout(key, batch, part) &&
      isValidPartial(engine, key, asProved(batch, part.without), part),
  );
}

/** The residues, from exactly k parts that must all be good. */
export async function openBatch(
  engine: Engine,
  key: GroupKey,
  batch: TallyBatch,
  given: readonly DecryptionShare[],
): Promise<bigint[]> {
  if (given.length > key.threshold) {
    throw new KeymootError(`It holds more than the ${key.threshold} decryption shares of a stage.`);
  }
  const parts = partsFor(engine, key, batch);
  for (const part of given) await parts.add(part);
  return combinePartials(engine, key, parts.enough());
}

/** How many entries have rows in each group, from the residues of a first stage. */
export function countsIn(tally: Tally, residues: readonly bigint[]): number[] {
  return unpackTotals(shapeOf(tally).presence, residues).map(Number);
}

/** For each group its packs, or nothing if it is withheld. */
function revealedPacks(tally: Tally, counts: readonly number[]): (readonly Pack[] | undefined)[] {
  const { definition } = tally;
  return shapeOf(tally).totals.map((packs, group) =>
    at(counts, group) >= definition.minimum ? packs : undefined,
  );
}

/** Works out what may be decrypted. Groups take two stages: first their sizes, then their totals. */
export async function stageOf(
  engine: Engine,
  key: GroupKey,
  list: CheckedList,
  firstStage: readonly DecryptionShare[],
): Promise<TallyStage> {
  const { tally, entries, sums } = list;
  const batchOf = async (packs: readonly Pack[], isSecond: boolean): Promise<TallyBatch> => {
    const forms = packs.map((pack) => pack.form);
    const ciphertexts = await applyForms(engine, key, forms, sums, true);
    const request = hash('tally request', list.hash, isSecond);
    return { request, ciphertexts, strict: tally.definition.strict };
  };
  const shape = shapeOf(tally);
  if (!hasGroups(tally.definition)) {
    if (firstStage.length > 0) throw new KeymootError('A tally without groups has one stage only.');
    return { batch: await batchOf(shape.totals.flat(), false), counts: [entries.length] };
  }
  const first = await batchOf(shape.presence, false);
  if (firstStage.length === 0) return { batch: first };

  // The shares may have changed between the stages.
  const then = keyAt(key, Math.min(key.epoch, at(firstStage, 0).epoch));
  const counts = countsIn(tally, await openBatch(engine, then, first, firstStage));
  const packs = revealedPacks(tally, counts).flatMap((group) => group ?? []);
  if (packs.length === 0) {
    throw new KeymootError('No group meets the minimum, so there is no second stage.');
  }
  return { batch: await batchOf(packs, true), counts };
}

/** The result, unless the residues are the sizes of groups whose totals are still to come. */
export function resultOf(
  { tally, entries }: CheckedList,
  stage: TallyStage,
  residues: readonly bigint[],
): Result | undefined {
  const { definition } = tally;
  const counts = stage.counts ?? countsIn(tally, residues);
  const revealed = revealedPacks(tally, counts);
  if (!stage.counts && revealed.some(Boolean)) return undefined;
  const unread = [...residues];
  const slots = revealed.map(
    (packs) => packs && unpackTotals(packs, unread.splice(0, packs.length)),
  );
  if (definition.kind === 'poll') return pollResult(definition, entries.length, slots[0] ?? []);
  const groups = counts.map((count, g) => groupResult(definition, g, count, slots[g]));
  return { kind: 'sum', count: entries.length, groups };
}
