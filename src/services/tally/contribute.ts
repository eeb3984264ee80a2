import * as z from 'zod/mini';
import { randomBytes, toBase64url } from '../../codec/bytes.ts';
import { KeymootError } from '../../codec/error.ts';
import { hash } from '../../codec/hash.ts';
import type { Source } from '../../codec/source.ts';
import { bytesSchema, countSchema, decodeMessage, encodeMessage } from '../../codec/wire.ts';
import { loadForEntering } from '../../formats/tally/loading.ts';
import { entryFile, receiptFile } from '../../formats/tally/saving.ts';
import { Identity, SIGNING_KEY_BYTES } from '../../identity/signing.ts';
import type { Store } from '../../storage/store.ts';
import type { Contribution } from '../../tally/contribution.ts';
import { checkLabel, plainForm } from '../../tally/definition.ts';
import { type Author, entryHash, makeEntry } from '../../tally/entry.ts';
import { type EntryFacts, entryFacts, type TallyFacts, tallyFacts } from '../../tally/facts.ts';
import { type Pass, type Tally, tallyId } from '../../tally/tally.ts';
import type { Work } from '../../tally/work.ts';

/** What a contributor sees before entering. `source` is a link or a file. */
export async function openTally(source: Source | string): Promise<TallyFacts> {
  const { tally, pass } = await loadForEntering(source);
  return tallyFacts(tally, pass);
}

export interface Entered {
  /** The tally's id. */
  readonly tally: string;
  /** For the organiser. */
  readonly file: File;
  readonly entry: EntryFacts;
  /** For the contributor to keep. */
  readonly receipt: File;
}

/** What a device remembers of one name in one tally. */
const entrantSchema = z.object({
  secret: bytesSchema(SIGNING_KEY_BYTES),
  sequence: countSchema(0, Number.MAX_SAFE_INTEGER - 1),
});

function nameFor(tally: Tally, pass: Pass | undefined, typed: string | undefined): string {
  if (pass) {
    if (typed === undefined || plainForm(typed) === plainForm(pass.name)) return pass.name;
    throw new KeymootError(`This is the personal link of "${pass.name}", so ask for your own.`);
  }
  if (tally.invited > 0) {
    throw new KeymootError('This tally is by invitation, so enter with your personal link.');
  }
  const name = (typed ?? '').trim();
  checkLabel('Your name', name);
  return name;
}

/** The same key as last time, and a later sequence even if the clock has gone back. */
async function authorFor(store: Store, tally: Tally, name: string, pass?: Pass): Promise<Author> {
  const slot = `entrant.${toBase64url(hash('entrant', tallyId(tally), plainForm(name)))}`;
  const kept = await store.get(slot);
  const earlier = kept && decodeMessage(entrantSchema, kept);
  const secret = earlier?.secret ?? randomBytes(SIGNING_KEY_BYTES);
  const sequence = Math.max(Date.now(), (earlier?.sequence ?? 0) + 1);
  await store.set(slot, encodeMessage({ secret, sequence }));
  // An invitee's key stays in their link, and is never stored.
  return { signer: new Identity(pass?.secret ?? secret), name, sequence };
}

/**
 * Encrypts and proves one entry. It replaces any that was made with the same personal link or, in an
 * open tally, with the same store and name.
 */
export async function enterTally(
  work: Work,
  store: Store,
  source: Source | string,
  typedName: string | undefined,
  contribution: Contribution,
): Promise<Entered> {
  const { tally, pass } = await loadForEntering(source);
  const name = nameFor(tally, pass, typedName);
  const entry = await makeEntry(
    work,
    tally,
    () => authorFor(store, tally, name, pass),
    contribution,
  );
  const hash = await entryHash(entry);
  const { title } = tally.definition;
  return {
    tally: toBase64url(entry.tally),
    file: entryFile(entry, hash),
    entry: entryFacts({ entry, hash }),
    receipt: receiptFile({ title, name, tally: entry.tally, entry: hash }),
  };
}
