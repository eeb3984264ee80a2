/**
 * Multiplies two ciphertexts with the help of k holders, in two rounds. They publish masks, then
 * decrypt f = x + Σμⱼ, which is uniform. The product is Y^f / ΠBⱼ.
 */
import { randomBytes } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { HASH_BYTES, hash } from '../codec/hash.ts';
import { at } from '../codec/lists.ts';
import { holderLabel } from '../identity/roster.ts';
import type { Engine } from '../math/engine.ts';
import { invert } from '../math/euclid.ts';
import { productMod } from '../math/integers.ts';
import type { SecretShare } from '../sharing/polynomial.ts';
import { type Ciphertext, sideBySide } from './ciphertext.ts';
import { checkPlaces } from './decimal.ts';
import { type Encoding, MAX_EXPONENT, maxValue, overflow } from './numbers.ts';
import { rerandomise } from './operations.ts';
import { type HeldKey, Parts } from './parts.ts';
import {
  isOwnMask,
  isValidMask,
  type MaskRequest,
  makeMask,
  type ProductMask,
} from './product-masks.ts';
import { keyId } from './public-key.ts';
import { type DecryptionShare, decryptBatch, type Request, requestHash } from './reveal.ts';
import { modSquare } from './sharing.ts';
import { type Batch, combinePartials, isValidPartial } from './threshold.ts';

export interface ProductRequest {
  readonly keyId: string;
  readonly x: Request;
  readonly y: Request;
  /** The k holders who answer both rounds, in rising order. */
  readonly holders: readonly number[];
  readonly nonce: Uint8Array;
}

/** The request of the second round: that of the first, with each holder's answer to it. */
export interface MaskedProduct extends ProductRequest {
  readonly masks: readonly ProductMask[];
}

/** Asks those holders to multiply two vectors place by place. */
export function askProduct(
  key: HeldKey,
  x: Request,
  y: Request,
  holders: readonly number[],
): ProductRequest {
  const nonce = randomBytes(HASH_BYTES);
  const request = { keyId: keyId(key), x, y, holders: holders.toSorted((a, b) => a - b), nonce };
  checkProduct(key, request);
  return request;
}

export function productHash({ keyId: id, x, y, holders, nonce }: ProductRequest): Uint8Array {
  return hash('product request', id, requestHash(x), requestHash(y), holders, nonce);
}

export function maskedProductHash(request: MaskedProduct): Uint8Array {
  const masks = request.masks.map(({ index, pairs }) => [index, pairs.map(({ A, B }) => [A, B])]);
  return hash('masked product', productHash(request), masks);
}

/** Refuses a request that cannot be served, and gives the encoding of each product. */
export function checkProduct(key: HeldKey, request: ProductRequest): Encoding[] {
  const { holders } = request;
  if (request.keyId !== keyId(key)) throw new KeymootError('The request is for another key.');
  const isNext = (j: number, i: number): boolean =>
    Number.isInteger(j) && j > (holders[i - 1] ?? 0) && j <= key.parties;
  if (holders.length !== key.threshold || !holders.every(isNext)) {
    throw new KeymootError(
      `Multiplying takes exactly ${key.threshold} different holders, numbered from 1 to ${key.parties}.`,
    );
  }
  return sideBySide(key, [request.x, request.y]).map((pair) => {
    const [x, y] = [at(pair, 0), at(pair, 1)];
    if (x.packing || y.packing) {
      throw new KeymootError('Packed numbers cannot be multiplied by encrypted ones.');
    }
    const bound = x.bound * y.bound;
    const places = (x.places ?? 0) + (y.places ?? 0);
    const exponent = (x.exponent ?? 0) + (y.exponent ?? 0);
    checkPlaces(places);
    if (bound > maxValue(key) || Math.abs(exponent) > MAX_EXPONENT) throw overflow();
    const origin = x.origin === y.origin ? x.origin : 'imported';
    return { bound, places, exponent, origin };
  });
}

export function checkIsAsked(key: HeldKey, { holders }: ProductRequest, index: number): void {
  if (holders.includes(index)) return;
  throw new KeymootError(`The request does not ask ${holderLabel(key.roster, index)} to help.`);
}

function maskRequest(request: ProductRequest): MaskRequest {
  return { request: productHash(request), ys: request.y.map(({ value }) => value) };
}

/** A holder's answer in round one. */
export async function productMask(
  engine: Engine,
  key: HeldKey,
  share: SecretShare,
  request: ProductRequest,
): Promise<ProductMask> {
  checkProduct(key, request);
  checkIsAsked(key, request, share.index);
  return makeMask(engine, key, share, maskRequest(request));
}

/** Collects the answers of round one, and makes the request of round two. */
export class MaskCombiner extends Parts<ProductMask> {
  readonly #request: ProductRequest;

  constructor(engine: Engine, key: HeldKey, request: ProductRequest) {
    checkProduct(key, request);
    const asked = maskRequest(request);
    super(key, asked.request, (mask) => {
      checkIsAsked(key, request, mask.index);
      return isValidMask(engine, key, asked, mask);
    });
    this.#request = request;
  }

  next(): MaskedProduct {
    return { ...this.#request, masks: this.enough().sort((a, b) => a.index - b.index) };
  }
}

/** X·ΠAⱼ for each pair. Whoever uses it forms it, and only from masks whose proofs hold. */
async function maskedBatch(engine: Engine, key: HeldKey, request: MaskedProduct): Promise<Batch> {
  const combiner = new MaskCombiner(engine, key, request);
  for (const mask of request.masks) await combiner.add(mask);
  if (combiner.missing > 0 || request.masks.length !== key.threshold) {
    throw new KeymootError('The request is damaged: it needs one mask from each of its holders.');
  }
  const ciphertexts = request.x.map(({ value }, l) =>
    productMod([value, ...request.masks.map(({ pairs }) => at(pairs, l).A)], key.n * key.n),
  );
  return { request: maskedProductHash(request), ciphertexts };
}

/** All that a holder checks in round two. It gives what the holder may then decrypt. */
export async function reviewMasked(
  engine: Engine,
  key: HeldKey,
  share: SecretShare,
  request: MaskedProduct,
): Promise<Batch> {
  const batch = await maskedBatch(engine, key, request);
  checkIsAsked(key, request, share.index);
  const own = request.masks.find(({ index }) => index === share.index);
  if (!own || !(await isOwnMask(engine, key, share, maskRequest(request), own))) {
    throw new KeymootError('Your mask has been replaced, so answering could reveal a number.');
  }
  return batch;
}

/** A holder's answer in round two. */
export async function productShare(
  engine: Engine,
  key: HeldKey,
  share: SecretShare,
  request: MaskedProduct,
): Promise<DecryptionShare> {
  return decryptBatch(engine, key, share, await reviewMasked(engine, key, share, request));
}

/** Collects the answers of round two, and makes the encrypted products. */
export class ProductCombiner extends Parts<DecryptionShare> {
  readonly #engine: Engine;
  readonly #key: HeldKey;
  readonly #request: MaskedProduct;

  static async start(
    engine: Engine,
    key: HeldKey,
    request: MaskedProduct,
  ): Promise<ProductCombiner> {
    return new ProductCombiner(engine, key, request, await maskedBatch(engine, key, request));
  }

  private constructor(engine: Engine, key: HeldKey, request: MaskedProduct, batch: Batch) {
    super(key, batch.request, (part) => isValidPartial(engine, key, batch, part));
    this.#engine = engine;
    this.#key = key;
    this.#request = request;
  }

  async product(): Promise<Ciphertext[]> {
    const [engine, key, { y, masks }] = [this.#engine, this.#key, this.#request];
    const square = key.n * key.n;
    const sums = await combinePartials(engine, key, this.enough());
    const raised = await engine.pow(sums.map((f, l) => modSquare(key, at(y, l).value, f)));
    const products = checkProduct(key, this.#request).map((encoding, l) => {
      const excess = productMod(
        masks.map(({ pairs }) => at(pairs, l).B),
        square,
      );
      const value = (at(raised, l) * invert(excess, square)) % square;
      return { ...encoding, keyId: keyId(key), value };
    });
    return rerandomise(engine, key, products);
  }
}
