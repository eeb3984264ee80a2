// The files by which holders multiply ciphertexts and recover randomness.

import * as z from 'zod/mini';
import { MAX_PARTIES } from '../keys/terms.ts';
import type { MaskedProduct, ProductRequest } from '../paillier/product.ts';
import type { ProductMask } from '../paillier/product-masks.ts';
import type { RandomnessShare } from '../paillier/recovery.ts';
import type { Request } from '../paillier/reveal.ts';
import { count, hashField, keyIdField, list, MAX_VALUES, natural } from './fields.ts';
import { byKid, defineFormat, embedded, type Format } from './format.ts';
import { decryptionShareFields, MAX_LIST_BYTES, partFields, vectorField } from './numbers.ts';

/** The second round's request holds every holder's masks, at several kilobytes for each pair. */
const MAX_PAIRS = 1000;

const productFields = {
  kid: keyIdField,
  holders: list(count(1, MAX_PARTIES), 1, MAX_PARTIES),
  nonce: hashField,
  x: vectorField(MAX_PAIRS),
  y: vectorField(MAX_PAIRS),
};

export const productRequestFormat: Format<ProductRequest> = defineFormat({
  maxBytes: MAX_LIST_BYTES,
  kind: 'product-request',
  noun: 'request to multiply',
  schema: z.strictObject(productFields),
  ...byKid<ProductRequest>(),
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
  maxBytes: MAX_LIST_BYTES,
  kind: 'product-mask',
  noun: 'mask for multiplying',
  schema: z.strictObject({ ...partFields, pairs: list(pairMask, 1, MAX_PAIRS) }),
  ...byKid<ProductMask>(),
});

export const maskedProductFormat: Format<MaskedProduct> = defineFormat({
  maxBytes: MAX_LIST_BYTES,
  kind: 'masked-product',
  noun: 'second request to multiply',
  schema: z.strictObject({
    ...productFields,
    masks: list(embedded(productMaskFormat), 1, MAX_PARTIES),
  }),
  ...byKid<MaskedProduct>(),
});

export const randomnessRequestFormat: Format<Request> = defineFormat({
  maxBytes: MAX_LIST_BYTES,
  kind: 'randomness-request',
  noun: 'request for randomness',
  schema: z.strictObject({ ciphertexts: vectorField() }),
  fromFields: ({ ciphertexts }): Request => ciphertexts,
  toFields: (ciphertexts: Request) => ({ ciphertexts }),
});

export const randomnessShareFormat: Format<RandomnessShare> = defineFormat({
  maxBytes: MAX_LIST_BYTES,
  kind: 'randomness-share',
  noun: 'randomness share',
  schema: z.strictObject({
    ...decryptionShareFields,
    b: natural,
    g: natural,
    roots: list(natural, 1, MAX_VALUES),
  }),
  ...byKid<RandomnessShare>(),
});
