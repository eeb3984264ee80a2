// The files by which holders multiply ciphertexts and recover randomness.
import * as z from 'zod/mini';
import { MAX_PARTIES } from '../keys/terms.ts';
import type { MaskedProduct, ProductRequest } from '../paillier/product.ts';
import type { ProductMask } from '../paillier/product-masks.ts';
import type { RandomnessShare } from '../paillier/recovery.ts';
import type { Request } from '../paillier/reveal.ts';
import { count, hashField, keyIdField, list, MAX_VALUES, natural } from './fields.ts';
import { defineFormat, embedded, type Format } from './format.ts';
import { decryptionShareFields, MAX_LIST_BYTES, partFields, vectorField } from './numbers.ts';

/** The second round's request holds every holder's masks, at several kilobytes for each pair. */
const MAX_PAIRS = 1000;

const common = { version: 1, maxBytes: MAX_LIST_BYTES };

const productFields = {
  kid: keyIdField,
  holders: list(count(1, MAX_PARTIES), 1, MAX_PARTIES),
  nonce: hashField,
  x: vectorField(MAX_PAIRS),
  y: vectorField(MAX_PAIRS),
};

function withKeyId<T extends { kid: string }>({
  kid,
  ...same
}: T): Omit<T, 'kid'> & { keyId: string } {
  return { ...same, keyId: kid };
}

function withKid<T extends { keyId: string }>({
  keyId,
  ...same
}: T): Omit<T, 'keyId'> & { kid: string } {
  return { ...same, kid: keyId };
}

export const productRequestFormat: Format<ProductRequest> = defineFormat({
  ...common,
  kind: 'product-request',
  noun: 'request to multiply',
  schema: z.strictObject(productFields),
  fromFields: (fields): ProductRequest => withKeyId(fields),
  toFields: (request: ProductRequest) => withKid(request),
});

const pairMask = z.strictObject({
  A: natural,
  B: natural,
  e: natural,
  w: natural,
  z: natural,
  zPrime: natural,
});

export const productMaskFormat: Format<ProductMask> = defineFormat({
  ...common,
  kind: 'product-mask',
  noun: 'mask for multiplying',
  schema: z.strictObject({ ...partFields, pairs: list(pairMask, 1, MAX_PAIRS) }),
  fromFields: (fields): ProductMask => withKeyId(fields),
  toFields: (mask: ProductMask) => withKid(mask),
});

export const maskedProductFormat: Format<MaskedProduct> = defineFormat({
  ...common,
  kind: 'masked-product',
  noun: 'second request to multiply',
  schema: z.strictObject({
    ...productFields,
    masks: list(embedded(productMaskFormat), 1, MAX_PARTIES),
  }),
  fromFields: (fields): MaskedProduct => withKeyId(fields),
  toFields: (request: MaskedProduct) => withKid(request),
});

export const randomnessRequestFormat: Format<Request> = defineFormat({
  ...common,
  kind: 'randomness-request',
  noun: 'request for randomness',
  schema: z.strictObject({ ciphertexts: vectorField() }),
  fromFields: ({ ciphertexts }): Request => ciphertexts,
  toFields: (ciphertexts: Request) => ({ ciphertexts }),
});

export const randomnessShareFormat: Format<RandomnessShare> = defineFormat({
  ...common,
  kind: 'randomness-share',
  noun: 'randomness share',
  schema: z.strictObject({
    ...decryptionShareFields,
    b: natural,
    g: natural,
    roots: list(natural, 1, MAX_VALUES),
  }),
  fromFields: (fields): RandomnessShare => withKeyId(fields),
  toFields: (share: RandomnessShare) => withKid(share),
});
