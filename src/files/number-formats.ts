import * as z from 'zod/mini';
import { MAX_PARTIES } from '../ceremony/terms.ts';
import { at } from '../codec/lists.ts';
import type { Ciphertext } from '../paillier/ciphertext.ts';
import type { DecryptionShare, Request } from '../paillier/reveal.ts';
import { count, hashField, integer, keyIdField, list, MAX_VALUES, natural } from './fields.ts';
import { defineFormat, type Format } from './format.ts';

const MAX_LIST_BYTES = 64 * 2 ** 20;

/** `v` and `e` make it a python-paillier ciphertext too. */
const number = z.strictObject({ v: natural, e: z.literal(0), bound: natural });

function fromNumber(keyId: string, { v, bound }: z.output<typeof number>): Ciphertext {
  return { keyId, value: v, bound };
}

function toNumber({ value, bound }: Ciphertext): z.output<typeof number> {
  return { v: value, e: 0, bound };
}

/** Read as a list of one, since whatever takes a ciphertext takes a list of them too. */
export const ciphertextFormat: Format<Request> = defineFormat({
  kind: 'ciphertext',
  noun: 'ciphertext',
  version: 1,
  maxBytes: 2 ** 16,
  schema: z.strictObject({ kid: keyIdField, ...number.shape }),
  fromFields: ({ kid, ...fields }): Request => [fromNumber(kid, fields)],
  toFields: (request: Request) => ({ kid: at(request, 0).keyId, ...toNumber(at(request, 0)) }),
});

export const ciphertextListFormat: Format<Request> = defineFormat({
  kind: 'ciphertext-list',
  noun: 'list of ciphertexts',
  version: 1,
  maxBytes: MAX_LIST_BYTES,
  schema: z.strictObject({ kid: keyIdField, values: list(number, 1, MAX_VALUES) }),
  fromFields: ({ kid, values }): Request => values.map((fields) => fromNumber(kid, fields)),
  toFields: (request: Request) => ({ kid: at(request, 0).keyId, values: request.map(toNumber) }),
});

export const decryptionShareFormat: Format<DecryptionShare> = defineFormat({
  kind: 'decryption-share',
  noun: 'decryption share',
  version: 1,
  maxBytes: MAX_LIST_BYTES,
  schema: z.strictObject({
    kid: keyIdField,
    epoch: count(0, 2 ** 16),
    request: hashField,
    index: count(1, MAX_PARTIES),
    values: list(natural, 1, MAX_VALUES),
    proof: z.strictObject({ e: natural, z: integer }),
  }),
  fromFields: ({ kid, ...same }): DecryptionShare => ({ ...same, keyId: kid }),
  toFields: ({ keyId, ...same }: DecryptionShare) => ({ ...same, kid: keyId }),
});
