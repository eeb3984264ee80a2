import type { KeyShare } from '../ceremony/group-key.ts';
import { isRefusal, KeymootError } from '../codec/error.ts';
import { plural } from '../codec/text.ts';
import { holderLabel } from '../identity/roster.ts';
import type { Engine } from '../math/engine.ts';
import { add, checkCiphertexts, encrypt } from '../paillier/ciphertext.ts';
import { mantissaAt, parseDecimal } from '../paillier/decimal.ts';
import { boundFor } from '../paillier/numbers.ts';
import { keyId } from '../paillier/public-key.ts';
import { Combiner, decryptShare, type Request } from '../paillier/reveal.ts';
import { type KeyFacts, keyFacts, type RequestFacts, requestFacts } from './facts.ts';
import { MAX_VALUES } from './fields.ts';
import {
  about,
  loadDecryptionShare,
  loadKey,
  loadRequest,
  loadShare,
  type Source,
} from './load.ts';
import { decryptionShareFile, requestFile } from './save.ts';

// What a user does, from files to files. The page and the command line both call these.

export async function encryptNumbers(
  engine: Engine,
  keyFile: Source,
  typed: readonly string[],
): Promise<File> {
  if (typed.length < 1 || typed.length > MAX_VALUES) {
    throw new KeymootError(`A file holds from 1 to ${plural(MAX_VALUES, 'number')}.`);
  }
  const key = await loadKey(keyFile);
  const values: bigint[] = [];
  for (const [i, text] of typed.entries()) {
    const read = (): bigint => {
      const value = mantissaAt(parseDecimal(text), 0);
      boundFor(key, value);
      return value;
    };
    // A refusal gives the number's place, since the number itself is private.
    values.push(typed.length > 1 ? await about({ name: `Number ${i + 1}` }, read) : read());
  }
  return requestFile(await encrypt(engine, key, values));
}

export async function addFiles(
  engine: Engine,
  keyFile: Source,
  files: readonly Source[],
): Promise<File> {
  const key = await loadKey(keyFile);
  const lists: Request[] = [];
  for (const file of files) {
    const list = await loadRequest(file, key);
    const expected = lists[0]?.length ?? list.length;
    await about(file, () => {
      if (list.length === expected) return;
      throw new KeymootError(
        `It holds ${plural(list.length, 'number')}, but the first file holds ${expected}.`,
      );
    });
    lists.push(list);
  }
  return requestFile(await add(engine, key, lists));
}

/** What a holder sees before agreeing to a request. */
export interface Question {
  readonly key: KeyFacts;
  /** The holder who is being asked, counted from 1. */
  readonly holder: number;
  readonly request: RequestFacts;
}

/** Makes every check that `answerRequest` makes, and computes nothing that could be sent. */
export async function reviewRequest(
  engine: Engine,
  shareFile: Source,
  file: Source,
): Promise<Question> {
  const { share, request } = await loadAsked(engine, shareFile, file);
  return { key: keyFacts(share.key), holder: share.index, request: requestFacts(request) };
}

export async function answerRequest(
  engine: Engine,
  shareFile: Source,
  file: Source,
): Promise<File> {
  const { share, request } = await loadAsked(engine, shareFile, file);
  return decryptionShareFile(await decryptShare(engine, share.key, share, request));
}

async function loadAsked(
  engine: Engine,
  shareFile: Source,
  file: Source,
): Promise<{ share: KeyShare; request: Request }> {
  const share = await loadShare(engine, shareFile);
  const request = await loadRequest(file);
  await about(shareFile, () => {
    if (request[0]?.keyId !== keyId(share.key)) {
      throw new KeymootError('This share belongs to another key than the request does.');
    }
    if (share.key.purpose === 'tallies') {
      throw new KeymootError(
        'This key is for tallies only, so its holders do not decrypt bare ciphertexts.',
      );
    }
  });
  await about(file, () => checkCiphertexts(share.key, request));
  return { share, request };
}

/** What became of one file given as a part. `repeat` is a good part from a holder already counted. */
export interface PartVerdict {
  readonly status: 'good' | 'repeat' | 'bad';
  /** Counted from 1, where it is known. */
  readonly holder?: number;
  readonly message: string;
}

export interface Combination {
  readonly key: KeyFacts;
  readonly request: RequestFacts;
  /** In the order given. */
  readonly parts: readonly PartVerdict[];
  /** How many more holders must answer. */
  readonly missing: number;
  /** In decimal, and only once nothing is missing. */
  readonly values?: readonly string[];
}

/** A bad part is reported and left out. Only a bad key, request or result is an error. */
export async function combineFiles(
  engine: Engine,
  keyFile: Source,
  file: Source,
  partFiles: readonly Source[],
): Promise<Combination> {
  const key = await loadKey(keyFile);
  const request = await loadRequest(file, key);
  const combiner = new Combiner(engine, key, request);
  const parts: PartVerdict[] = [];
  for (const partFile of partFiles) {
    try {
      const part = await loadDecryptionShare(partFile);
      const isNew = await about(partFile, () => combiner.add(part));
      const name = holderLabel(key.roster, part.index);
      const message = isNew
        ? `The part from ${name} is good.`
        : `${name} has already been counted.`;
      parts.push({ status: isNew ? 'good' : 'repeat', holder: part.index, message });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      parts.push({ status: 'bad', holder: error.culprit, message: error.message });
    }
  }
  const { missing } = combiner;
  const values = missing > 0 ? undefined : (await about(file, () => combiner.reveal())).map(String);
  return { key: keyFacts(key), request: requestFacts(request), parts, missing, values };
}
