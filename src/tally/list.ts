import { toHex } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { hash } from '../codec/hash.ts';
import { at } from '../codec/lists.ts';
import { cellsOf, type Entry, entryHash } from './entry.ts';
import { shapeOf } from './entry-formats.ts';
import { type Judged, judgeEntries } from './judge.ts';
import { entryCapacity, type Tally, tallyId, type WholeTally } from './tally.ts';
import type { Work } from './work.ts';

/** The entries of a closed tally, once every check on them has passed. */
export interface CheckedList {
  readonly tally: WholeTally;
  readonly entries: readonly Judged[];
  readonly hash: Uint8Array;
  /** For each cell, the product of the entries' ciphertexts: their plain sum. */
  readonly sums: readonly bigint[];
}

export function entryCount(count: number): string {
  return `${count.toLocaleString('en')} ${count === 1 ? 'entry' : 'entries'}`;
}

/** Names a set of entries, in whatever order they are listed. */
export async function listHash(tally: Tally, entries: readonly Entry[]): Promise<Uint8Array> {
  const hashes: string[] = [];
  for (const entry of entries) hashes.push(toHex(await entryHash(entry)));
  return hash('tally list', tallyId(tally), hashes.sort());
}

export function checkCount(tally: Tally, count: number): void {
  const { minimum } = tally.definition;
  if (count < minimum) {
    throw new KeymootError(
      `A total of ${entryCount(count)} cannot be revealed: the tally's minimum is ${minimum}.`,
    );
  }
  if (count > entryCapacity(tally)) {
    throw new KeymootError(
      `The tally has ${entryCount(count)}, but it has room for ${entryCount(entryCapacity(tally))}.`,
    );
  }
}

/** Of entries with good proofs, those that repeat a ciphertext of their own or of an earlier one. */
export function repeaters(tally: Tally, entries: readonly Entry[]): Set<Entry> {
  const shape = shapeOf(tally);
  const seen = new Set<bigint>();
  return new Set(
    entries.filter((entry) => {
      // Short marks keep the set small. Matching one without matching its ciphertext takes 2^256 tries.
      const marks = cellsOf(tally.key, shape, entry).map((c) => BigInt.asUintN(256, c));
      if (new Set(marks).size < marks.length || marks.some((mark) => seen.has(mark))) return true;
      for (const mark of marks) seen.add(mark);
      return false;
    }),
  );
}

export const REPEATS_CIPHERTEXT = 'repeats an encrypted value that is already in the tally';

export function flawSentence({ name }: Entry, flaw: string): string {
  return `The entry of "${name}" ${flaw}.`;
}

/** Refuses a list unless it is long enough, and every entry is good and from a different author. */
export async function checkList(
  work: Work,
  tally: WholeTally,
  listed: readonly Entry[],
): Promise<CheckedList> {
  checkCount(tally, listed.length);
  const entries = await judgeEntries(work, tally, listed);
  const authors = new Set<string>();
  for (const { entry, flaw } of entries) {
    if (flaw) throw new KeymootError(flawSentence(entry, flaw));
    const author = toHex(entry.author);
    if (authors.has(author)) throw new KeymootError(`"${entry.name}" is listed more than once.`);
    authors.add(author);
  }
  const [repeater] = repeaters(tally, listed);
  if (repeater) throw new KeymootError(flawSentence(repeater, REPEATS_CIPHERTEXT));
  return { tally, entries, hash: await listHash(tally, listed), sums: addUp(tally, listed) };
}

function addUp(tally: Tally, entries: readonly Entry[]): bigint[] {
  const [{ key }, shape] = [tally, shapeOf(tally)];
  const square = key.n * key.n;
  return entries.reduce(
    (sums, entry) => cellsOf(key, shape, entry).map((c, i) => (c * at(sums, i)) % square),
    new Array<bigint>(shape.cells).fill(1n),
  );
}
