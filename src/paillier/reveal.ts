import { type Hashable, hash } from '../codec/hash.ts';
import { readableCode } from '../identity/comparing.ts';
import type { Engine } from '../math/engine.ts';
import { Rng } from '../math/rng.ts';
import type { SecretShare } from '../sharing/polynomial.ts';
import { type Ciphertext, checkCiphertexts } from './ciphertext.ts';
import { type HeldKey, type Part, Parts } from './parts.ts';
import { keyId } from './public-key.ts';
import { type Reading, type ReadOptions, readResidues } from './reading.ts';
import type { Sharing } from './sharing.ts';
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
export interface DecryptionShare extends PartialDecryption, Part {
  /** For a tally: the holders whose endorsement its maker went without. */
  readonly without?: readonly number[] | undefined;
}

export function requestHash(request: Request): Uint8Array {
  return hash('request', request.map(ciphertextParts));
}

/** All that gives a ciphertext its meaning, so that no part fits a request that reads otherwise. */
function ciphertextParts(ciphertext: Ciphertext): Hashable {
  const { value, bound, places = 0, exponent = 0, origin = '', packing } = ciphertext;
  const meaning = [places, exponent, origin, packing?.slots ?? 0, packing?.bits ?? 0];
  return [ciphertext.keyId, value, bound, ...(meaning.some(Boolean) ? meaning : [])];
}

/** What the asker and a holder compare, to know that they mean the same request. */
export function requestCode(request: Uint8Array): string {
  return readableCode(request, 6);
}

export function batchOf(sharing: Sharing, request: Request): Batch {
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
  return decryptBatch(engine, sharing, share, batchOf(sharing, request));
}

export async function decryptBatch(
  engine: Engine,
  sharing: Sharing,
  share: SecretShare,
  batch: Batch,
): Promise<DecryptionShare> {
  const partial = await decryptPartially(engine, sharing, share, batch, new Rng());
  return { ...partial, keyId: keyId(sharing), epoch: sharing.epoch, request: batch.request };
}

/** Collects the decryption shares for one request, and reads its numbers. */
export class Combiner extends Parts<DecryptionShare> {
  readonly #engine: Engine;
  readonly #key: HeldKey;
  readonly #request: Request;

  constructor(engine: Engine, key: HeldKey, request: Request) {
    const batch = batchOf(key, request);
    super(key, batch.request, (part) => isValidPartial(engine, key, batch, part));
    this.#engine = engine;
    this.#key = key;
    this.#request = request;
  }

  /** The numbers, once no part is missing. */
  async read(options?: ReadOptions): Promise<Reading> {
    const residues = await combinePartials(this.#engine, this.#key, this.enough());
    return readResidues(this.#key, this.#request, residues, options);
  }
}
