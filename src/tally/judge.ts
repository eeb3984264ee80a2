import { equalBytes, toHex } from '../codec/bytes.ts';
import { at, chunks } from '../codec/lists.ts';
import { verifySignature } from '../identity/signing.ts';
import { type Entry, entryHash, unpackEntry } from './entry.ts';
import { type EquationCheck, holdInBatch } from './equations.ts';
import { isWellFormed, type Proved } from './proof.ts';
import { shapeOf } from './shape.ts';
import { branchCount } from './statement.ts';
import { tallyId, type WholeTally } from './tally.ts';
import type { Work } from './work.ts';

/** Enough to hide a batch's one N-th power, and few enough to bound memory and show progress. */
const BRANCHES_PER_BATCH = 512;

export interface Judged {
  readonly entry: Entry;
  readonly hash: Uint8Array;
  /** Why it cannot count, as the end of a sentence that starts "The entry". */
  readonly flaw?: string | undefined;
}

const BAD_PROOF = 'fails its proof of being a valid vote or within the bounds';

/** Judges each entry by itself, without decrypting anything. */
export async function judgeEntries(
  { engine, onProgress, proved }: Work,
  tally: WholeTally,
  entries: readonly Entry[],
  hold: EquationCheck = holdInBatch,
): Promise<Judged[]> {
  const { key } = tally;
  const id = tallyId(tally);
  const shape = shapeOf(key, tally.definition);
  const invitees = new Map(tally.invitees.map(({ name, signingKey }) => [toHex(signingKey), name]));

  async function flawInHeading(entry: Entry, hash: Uint8Array): Promise<string | undefined> {
    if (!equalBytes(entry.tally, id)) return 'was made for another tally';
    if (!(await verifySignature(entry.author, hash, entry.signature))) {
      return 'is not what its author signed, so it is damaged or has been altered';
    }
    if (tally.invited === 0 || invitees.get(toHex(entry.author)) === entry.name) return undefined;
    return 'was not made with the personal link of an invitee of that name';
  }

  /** With the numbers whose equations are still to be checked, if there are any. */
  async function examine(entry: Entry): Promise<Judged & { numbers?: Proved }> {
    const hash = await entryHash(entry);
    const flaw = await flawInHeading(entry, hash);
    if (flaw || proved?.has(toHex(hash))) return { entry, hash, flaw };
    const numbers = await unpackEntry(key, shape, entry);
    if (numbers && isWellFormed(key, shape, numbers)) return { entry, hash, numbers };
    return { entry, hash, flaw: BAD_PROOF };
  }

  const judged: Judged[] = [];
  for (const batch of chunks(entries, Math.ceil(BRANCHES_PER_BATCH / branchCount(shape)))) {
    const examined = await Promise.all(batch.map(examine));
    const pending = examined.flatMap(({ numbers }) => numbers ?? []);
    const held = pending.length > 0 ? await hold(engine, key, shape, pending) : [];
    let next = 0;
    for (const { numbers, ...verdict } of examined) {
      const flaw = numbers && !at(held, next++) ? BAD_PROOF : verdict.flaw;
      if (!flaw) proved?.add(toHex(verdict.hash));
      judged.push({ ...verdict, flaw });
    }
    onProgress?.(judged.length, entries.length);
  }
  return judged;
}
