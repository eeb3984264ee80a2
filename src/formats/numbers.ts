import * as z from 'zod/mini';
import { KeymootError } from '../codec/error.ts';
import { at } from '../codec/lists.ts';
import { plural } from '../codec/text.ts';
import { MAX_PARTIES } from '../keys/terms.ts';
import { type Ciphertext, UNNAMED_KEY } from '../paillier/ciphertext.ts';
import { MAX_PLACES } from '../paillier/decimal.ts';
import { NTH_ROOTS } from '../paillier/nth-roots.ts';
import { countNumbers, MAX_EXPONENT } from '../paillier/numbers.ts';
import { importKey, isPortable } from '../paillier/other-tools.ts';
import type { DecryptionProof } from '../paillier/proof.ts';
import type { PublicKey } from '../paillier/public-key.ts';
import type { DecryptionShare, Request } from '../paillier/reveal.ts';
import {
  absent,
  count,
  hashField,
  integer,
  keyIdField,
  list,
  MAX_PACKED_VALUES,
  MAX_VALUES,
  natural,
  packedNatural,
} from './fields.ts';
import { byKid, damagedField, defineFormat, type Format } from './format.ts';

export const MAX_LIST_BYTES = 64 * 2 ** 20;

export const exponentField = count(-MAX_EXPONENT, MAX_EXPONENT);

/**
 * `v` and `e` make it a python-paillier ciphertext too. One that python-paillier would read as
 * another number has `c` in place of `v`, so that it cannot be read there at all.
 */
const number = z.strictObject({
  v: z.optional(natural),
  c: z.optional(natural),
  e: exponentField,
  places: z.optional(count(1, MAX_PLACES)),
  packing: z.optional(z.strictObject({ slots: count(1, 2 ** 13), bits: count(2, 2 ** 13) })),
  bound: natural,
  origin: z.optional(z.enum(['imported', 'floats'])),
});

type NumberFields = z.output<typeof number>;

function fromNumber(kid: string | undefined, { v, c, e, ...same }: NumberFields): Ciphertext {
  const [name, value, other] = isPortable(same) ? ['v', v, c] : ['c', c, v];
  if (value === undefined || other !== undefined) throw damagedField('ciphertext', [name]);
  if (!same.origin && e !== 0) throw damagedField('ciphertext', ['e']);
  if (!same.origin && !kid) throw damagedField('ciphertext', ['kid']);
  return { ...same, keyId: kid ?? UNNAMED_KEY, value, exponent: e };
}

function toNumber(ciphertext: Ciphertext): NumberFields {
  const { value, exponent = 0, places, packing, bound, origin } = ciphertext;
  const named = isPortable(ciphertext) ? { v: value } : { c: value };
  return { ...named, e: exponent, places: places || undefined, packing, bound, origin };
}

function kidOf(request: Request): string | undefined {
  const named = new Set(request.map(({ keyId }) => keyId).filter((id) => id !== UNNAMED_KEY));
  if (named.size > 1) throw new KeymootError('One file cannot hold ciphertexts of several keys.');
  return [...named][0];
}

export function checkFitsFile(request: Request, most = MAX_VALUES): void {
  if (request.length < 1 || request.length > most || countNumbers(request) > MAX_PACKED_VALUES) {
    const packed =
      most === MAX_VALUES ? `, or ${MAX_PACKED_VALUES.toLocaleString('en')} packed` : '';
    throw new KeymootError(`A file holds from 1 to ${plural(most, 'number')}${packed}.`);
  }
}

function vectorSchema(most: number) {
  return z.strictObject({ kid: z.optional(keyIdField), values: list(number, 1, most) });
}

type VectorFields = z.output<ReturnType<typeof vectorSchema>>;

function fromVector({ kid, values }: VectorFields): Request {
  const request = values.map((fields) => fromNumber(kid, fields));
  checkFitsFile(request);
  return request;
}

function toVector(request: Request, most = MAX_VALUES): VectorFields {
  checkFitsFile(request, most);
  return { kid: kidOf(request), values: request.map(toNumber) };
}

/** A field that holds a vector of ciphertexts, as a list file does. */
export function vectorField(most = MAX_VALUES): z.ZodMiniType<Request, unknown> {
  return z.codec(vectorSchema(most), z.custom<Request>(), {
    decode: fromVector,
    encode: (request) => toVector(request, most),
  });
}

/** Read as a list of one, since whatever takes a ciphertext takes a list of them too. */
export const ciphertextFormat: Format<Request> = defineFormat({
  kind: 'ciphertext',
  noun: 'ciphertext',
  maxBytes: 2 ** 16,
  schema: z.strictObject({ kid: z.optional(keyIdField), ...number.shape }),
  fromFields: ({ kid, ...fields }): Request => [fromNumber(kid, fields)],
  toFields: (request: Request) => ({ kid: kidOf(request), ...toNumber(at(request, 0)) }),
});

export const ciphertextListFormat: Format<Request> = defineFormat({
  kind: 'ciphertext-list',
  noun: 'list of ciphertexts',
  maxBytes: MAX_LIST_BYTES,
  schema: vectorSchema(MAX_VALUES),
  fromFields: fromVector,
  toFields: (request: Request) => toVector(request),
});

/** What every answer from a holder starts with. */
export const partFields = {
  kid: keyIdField,
  epoch: count(0, 2 ** 16),
  request: hashField,
  index: count(1, MAX_PARTIES),
};

export const decryptionShareFields = {
  ...partFields,
  values: list(natural, 1, MAX_VALUES),
  proof: z.strictObject({ e: natural, z: integer }),
};

/** Present and earlier holders, of whom a key that has changed hands may have more than a roster. */
const holderNumbersField = list(count(1, 4 * MAX_PARTIES), 1, 4 * MAX_PARTIES);

export const decryptionShareFormat: Format<DecryptionShare> = defineFormat({
  kind: 'decryption-share',
  noun: 'decryption share',
  maxBytes: MAX_LIST_BYTES,
  earlier: [
    {
      schema: z.strictObject({ ...decryptionShareFields, without: absent }),
      holds: ({ without }: DecryptionShare) => !without,
      ...byKid<DecryptionShare>(),
    },
  ],
  schema: z.strictObject({ ...decryptionShareFields, without: z.optional(holderNumbersField) }),
  ...byKid<DecryptionShare>(),
});

/** It carries N, so that it can be checked by itself. */
export interface StatedProof extends DecryptionProof {
  readonly key: PublicKey;
}

export const proofFormat: Format<StatedProof> = defineFormat({
  kind: 'decryption-proof',
  noun: 'proof of decryption',
  maxBytes: MAX_LIST_BYTES,
  schema: z.strictObject({
    n: packedNatural,
    ciphertexts: vectorField(),
    randomness: list(natural, 1, MAX_VALUES),
    salt: hashField,
    nthRoots: list(packedNatural, NTH_ROOTS, NTH_ROOTS),
  }),
  fromFields: ({ n, ...same }): StatedProof => ({ ...same, key: importKey({ n }) }),
  toFields: ({ key, ...same }: StatedProof) => ({ ...same, n: key.n }),
});
