// The keys of a single owner. Both files are python-paillier keys too.
import * as z from 'zod/mini';
import { KeymootError } from '../codec/error.ts';
import { importKey } from '../paillier/other-tools.ts';
import { PrivateKey } from '../paillier/private-key.ts';
import { keyId, type PublicKey } from '../paillier/public-key.ts';
import { keyIdField, packedNatural } from './fields.ts';
import { defineFormat, embedded, type Format } from './format.ts';

const MAX_BYTES = 2 ** 16;

/** The fields that make a public key one of python-paillier's too. */
export const pythonKeyFields = {
  kty: z.literal('DAJ'),
  alg: z.literal('PAI-GN1'),
  key_ops: z.tuple([z.literal('encrypt')]),
  kid: keyIdField,
  n: packedNatural,
};

export function pythonKeyOf({ n }: PublicKey): z.output<z.ZodMiniObject<typeof pythonKeyFields>> {
  return { kty: 'DAJ', alg: 'PAI-GN1', key_ops: ['encrypt'], kid: keyId({ n }), n };
}

function checkId(kid: string, key: PublicKey): void {
  if (kid === keyId(key)) return;
  throw new KeymootError('The key is damaged: its modulus does not match its id.');
}

export const ownerKeyFormat: Format<PublicKey> = defineFormat({
  maxBytes: MAX_BYTES,
  kind: 'owner-key',
  noun: "single owner's public key",
  schema: z.strictObject(pythonKeyFields),
  fromFields({ kid, n }): PublicKey {
    checkId(kid, { n });
    return importKey({ n });
  },
  toFields: pythonKeyOf,
});

export function privateKeyOf(p: bigint, q: bigint, { n }: PublicKey): PrivateKey {
  if (p * q === n) return new PrivateKey(p, q);
  throw new KeymootError(
    'The private key is damaged: it does not match its public key, so try another copy.',
  );
}

export const privateKeyFormat: Format<PrivateKey> = defineFormat({
  maxBytes: MAX_BYTES,
  kind: 'private-key',
  noun: 'private key',
  schema: z.strictObject({
    kty: z.literal('DAJ'),
    key_ops: z.tuple([z.literal('decrypt')]),
    kid: keyIdField,
    p: packedNatural,
    q: packedNatural,
    pub: embedded(ownerKeyFormat),
  }),
  fromFields({ kid, p, q, pub }): PrivateKey {
    checkId(kid, pub);
    return privateKeyOf(p, q, pub);
  },
  toFields: (key: PrivateKey) => ({
    kty: 'DAJ' as const,
    key_ops: ['decrypt'] as ['decrypt'],
    kid: keyId(key.publicKey),
    ...key.factors(),
    pub: key.publicKey,
  }),
});
