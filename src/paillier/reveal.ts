import { equalBytes } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { hash } from '../codec/hash.ts';
import { at } from '../codec/lists.ts';
import { readableCode } from '../identity/comparing.ts';
import { holderLabel, type Roster } from '../identity/roster.ts';
import type { Engine } from '../math/engine.ts';
import { Rng } from '../math/rng.ts';
import { type Ciphertext, checkCiphertexts } from './ciphertext.ts';
import { signedValue } from './numbers.ts';
import { keyId } from './public-key.ts';
import type { SecretShare, Sharing } from './sharing.ts';
import {
  type Batch,
  combinePartials,
  decryptPartially,
  isValidPartial,
  type PartialDecryption,
} from './threshold.ts';

/** The ciphertexts that someone asks the holders to reveal. */
export type Request = readonly Ciphertext[];

/** One holder's answer to one request. Any k of them reveal the numbers to whoever has them. */
export interface DecryptionShare extends PartialDecryption {
  readonly keyId: string;
  readonly epoch: number;
  readonly request: Uint8Array;
}

export function requestHash(request: Request): Uint8Array {
  return hash(
    'request',
    request.map((ciphertext) => [ciphertext.keyId, ciphertext.value, ciphertext.bound]),
  );
}

/** What the asker and a holder compare, to know that they mean the same request. */
export function requestCode(request: Uint8Array): string {
  return readableCode(request, 6);
}

function batchOf(sharing: Sharing, request: Request): Batch {
  checkCiphertexts(sharing, request);
  return {
    request: requestHash(request),
    ciphertexts: request.map((ciphertext) => ciphertext.value),
  };
}

export async function decryptShare(
  engine: Engine,
  sharing: Sharing,
  share: SecretShare,
  request: Request,
): Promise<DecryptionShare> {
  const batch = batchOf(sharing, request);
  const partial = await decryptPartially(engine, sharing, share, batch, new Rng());
  return { ...partial, keyId: keyId(sharing), epoch: sharing.epoch, request: batch.request };
}

/** Collects the decryption shares for one request, and counts only those that prove themselves. */
export class Combiner {
  readonly #engine: Engine;
  readonly #key: Sharing & { readonly roster: Roster };
  readonly #request: Request;
  readonly #batch: Batch;
  readonly #good = new Map<number, DecryptionShare>();

  constructor(engine: Engine, key: Sharing & { readonly roster: Roster }, request: Request) {
    this.#engine = engine;
    this.#key = key;
    this.#request = request;
    this.#batch = batchOf(key, request);
  }

  /** How many more holders must answer. */
  get missing(): number {
    return Math.max(0, this.#key.threshold - this.#good.size);
  }

  /** Whether the part is from a holder not yet counted. Throws for a bad one, naming it. */
  async add(part: DecryptionShare): Promise<boolean> {
    const key = this.#key;
    const { index } = part;
    if (part.keyId !== keyId(key)) throw new KeymootError('This part was made with another key.');
    if (!Number.isInteger(index) || index < 1 || index > key.parties) {
      throw new KeymootError(
        `This part claims to be from holder ${index}, but the key has ${key.parties}.`,
      );
    }
    const refuse = (cause: string): Error =>
      new KeymootError(`The part from ${holderLabel(key.roster, index)} ${cause}.`, {
        culprit: index,
      });
    if (part.epoch !== key.epoch)
      throw refuse('was made with a share from another epoch of the key');
    if (!equalBytes(part.request, this.#batch.request)) throw refuse('answers another request');
    if (!(await isValidPartial(this.#engine, key, this.#batch, part))) {
      throw refuse('fails its proof, so it is damaged or forged');
    }
    const isNew = !this.#good.has(index);
    this.#good.set(index, part);
    return isNew;
  }

  /** The numbers, once no part is missing. */
  async reveal(): Promise<bigint[]> {
    if (this.missing > 0) throw new KeymootError(moreNeeded(this.missing, this.#key.threshold));
    const parts = [...this.#good.values()].slice(0, this.#key.threshold);
    const residues = await combinePartials(this.#engine, this.#key, parts);
    return residues.map((residue, i) =>
      signedValue(this.#key, residue, at(this.#request, i).bound),
    );
  }
}

export function moreNeeded(missing: number, threshold: number): string {
  const more = missing === 1 ? 'one' : missing;
  return `Good parts from ${threshold - missing} of the ${threshold} holders it takes are in: ${more} more needed.`;
}
