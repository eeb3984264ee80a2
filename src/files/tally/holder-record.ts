import * as z from 'zod/mini';
import type { KeyShare } from '../../ceremony/group-key.ts';
import { equalBytes, randomBytes, toBase64url, toHex } from '../../codec/bytes.ts';
import { KeymootError } from '../../codec/error.ts';
import { hash } from '../../codec/hash.ts';
import { decodeMessage, encodeMessage } from '../../codec/wire.ts';
import { Identity, verifySignature } from '../../identity/signing.ts';
import type { Engine } from '../../math/engine.ts';
import { keyId, type PublicKey } from '../../paillier/public-key.ts';
import { entryCount } from '../../tally/list.ts';
import { about, loadOne, loadShare, type Source } from '../load.ts';
import type { Store } from '../store.ts';
import { type HolderRecord, type Note, noteField } from './formats.ts';
import { holderRecordFile } from './saving.ts';

/** A claim is a note that may yet be withdrawn. The others are kept for ever. */
type Mark = Note['deed'] | 'claimed';

/** What a holder has done with this very list, if anything. */
export type Past = Note['deed'] | undefined;

/**
 * Binds a holder to one list of entries for each tally. An entry's proofs tie it to one tally, so
 * no entry can be in two totals either.
 *
 * Each note has a name of its own and none is ever rewritten, so tabs and processes can share the
 * store without a lock.
 */
export class Guard {
  readonly #store: Store;
  readonly #prefix: string;

  constructor(store: Store, key: PublicKey) {
    this.#store = store;
    this.#prefix = `tallies.${keyId(key)}.`;
  }

  /** Whether anything has been noted or imported for this key. */
  async exists(): Promise<boolean> {
    return (await this.#names(this.#prefix)).length > 0;
  }

  /** Refuses a list unless it is the first for its tally, or one that has been revealed before. */
  async check(note: Note): Promise<Past> {
    const names = await this.#names(this.#tallyPrefix(note));
    const has = (mark: Mark): boolean => names.includes(this.#name(note, mark));
    if (has('revealed')) return 'revealed';
    const rivals = names.filter((name) => !name.startsWith(this.#listPrefix(note)));
    const rival = rivals.find((name) => name.endsWith('.revealed')) ?? rivals.sort().at(-1);
    if (rival !== undefined) throw secondTotal(note, await this.#read(rival));
    return has('endorsed') ? 'endorsed' : undefined;
  }

  /**
   * Resolves once the note is durable, and only then may anything be sent. Each writer shows its
   * claim before it looks for others, so of two that race, at least one sees the other.
   */
  async bind(note: Note): Promise<void> {
    if (!(await this.check(note))) {
      const claim = `${this.#name(note, 'claimed')}-${toBase64url(randomBytes(9))}`;
      await this.#write(claim, note);
      try {
        await this.check(note);
      } catch (error) {
        await this.#store.delete(claim);
        throw error;
      }
      // The claim stays: a listing made while it gave way to the note could miss both.
    }
    await this.#write(this.#name(note, note.deed), note);
  }

  async notes(): Promise<Note[]> {
    const notes: Note[] = [];
    for (const name of (await this.#names(this.#prefix)).sort()) {
      if (!/\.(endorsed|revealed|inherited)$/.test(name)) continue;
      const note = await this.#read(name);
      if (!note) throw new KeymootError("The holder's record on this device is damaged.");
      notes.push(note);
    }
    return notes;
  }

  /** Adds to what is here, and never takes anything away. */
  async merge(notes: readonly Note[]): Promise<void> {
    for (const note of notes) await this.#write(this.#name(note, note.deed), note);
    await this.#store.set(`${this.#prefix}imported`, Uint8Array.of(1));
  }

  /** Takes over another holder's notes. Nothing vouches for them, so they only rule out other lists. */
  async inherit(notes: readonly Note[]): Promise<void> {
    for (const note of notes) {
      await this.#write(this.#name(note, 'inherited'), { ...note, deed: 'inherited' });
    }
  }

  /** Shortened to fit a file name. Two tallies that collided would only refuse each other. */
  #tallyPrefix({ tally }: Note): string {
    return `${this.#prefix}${toBase64url(tally.subarray(0, 15))}.`;
  }

  #listPrefix(note: Note): string {
    return `${this.#tallyPrefix(note)}${toBase64url(note.list)}.`;
  }

  #name(note: Note, mark: Mark): string {
    return this.#listPrefix(note) + mark;
  }

  async #names(prefix: string): Promise<string[]> {
    return (await this.#store.names()).filter((name) => name.startsWith(prefix));
  }

  #write(name: string, note: Note): Promise<void> {
    return this.#store.set(name, encodeMessage(z.encode(noteField, note)));
  }

  async #read(name: string): Promise<Note | undefined> {
    const bytes = await this.#store.get(name);
    return bytes && decodeMessage(noteField, bytes);
  }
}

function secondTotal(wanted: Note, earlier: Note | undefined): KeymootError {
  const who = earlier?.deed === 'inherited' ? 'A holder who handed the key over had' : 'You have';
  const deed = earlier?.deed === 'endorsed' ? 'endorsed a list' : 'agreed to reveal a total';
  const size = earlier ? ` of ${entryCount(earlier.entries)}` : '';
  return new KeymootError(
    `${who} already ${deed}${size} for this tally, and this request is for a different list of ${wanted.entries}: the difference between two totals could give away one person's entry.`,
  );
}

function messageFor({ kid, notes }: Pick<HolderRecord, 'kid' | 'notes'>): Uint8Array {
  const parts = notes.map((note) => [note.tally, note.list, note.title, note.entries, note.deed]);
  return hash('holder record', kid, parts);
}

export async function signRecord(share: KeyShare, notes: readonly Note[]): Promise<HolderRecord> {
  const identity = new Identity(share.signingSecret);
  const content = { kid: keyId(share.key), notes };
  const signature = await identity.sign(messageFor(content));
  return { ...content, signingKey: identity.publicKey, signature };
}

/** With a share, it must be that holder's own record. */
export async function checkHolderRecord(record: HolderRecord, share?: KeyShare): Promise<void> {
  if (!(await verifySignature(record.signingKey, messageFor(record), record.signature))) {
    throw new KeymootError("The holder's record is damaged or has been altered.");
  }
  if (!share) return;
  if (record.kid !== keyId(share.key)) throw new KeymootError('This record is for another key.');
  if (!equalBytes(record.signingKey, new Identity(share.signingSecret).publicKey)) {
    throw new KeymootError("This is another holder's record, not yours.");
  }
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
