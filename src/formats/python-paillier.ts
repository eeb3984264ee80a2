// python-paillier's files. They name no format, so their fields say what they are. As it does
// itself, the readers tolerate fields that they do not know.
import * as z from 'zod/mini';
import { exportCiphertext, importCiphertext, importKey } from '../paillier/other-tools.ts';
import type { PublicKey } from '../paillier/public-key.ts';
import type { Request } from '../paillier/reveal.ts';
import { list, looselyPackedNatural, MAX_VALUES, natural } from './fields.ts';
import { damagedField, type Json } from './format.ts';
import { exponentField } from './numbers.ts';
import { privateKeyOf } from './owner-keys.ts';

/** Other libraries for JSON web keys pad their base64url, and some their numbers. */
const packed = z.pipe(
  z.pipe(
    z.string(),
    z.transform((text) => text.replace(/={1,2}$/, '')),
  ),
  looselyPackedNatural,
);

const publicKey = z.object({ kty: z.literal('DAJ'), alg: z.literal('PAI-GN1'), n: packed });
const privateKey = z.object({ kty: z.literal('DAJ'), p: packed, q: packed, pub: publicKey });
const ciphertext = z.object({ v: natural, e: exponentField });
const ciphertextList = z.object({
  public_key: z.object({ n: natural, g: z.optional(natural) }),
  values: list(z.tuple([natural, exponentField]), 1, MAX_VALUES),
});

function fields<T>(schema: z.ZodMiniType<T>, noun: string, json: Json): T {
  const result = z.safeParse(schema, json);
  if (result.success) return result.data;
  throw damagedField(`python-paillier ${noun}`, result.error.issues[0]?.path ?? []);
}

/** For each kind that python-paillier has too: a field that only it has, and how to read it. */
const READERS = [
  {
    kind: 'private-key',
    mark: 'pub',
    read(json: Json): unknown {
      const { p, q, pub } = fields(privateKey, 'private key', json);
      return privateKeyOf(p, q, importKey(pub));
    },
  },
  {
    kind: 'owner-key',
    mark: 'kty',
    read: (json: Json): unknown => importKey(fields(publicKey, 'public key', json)),
  },
  {
    kind: 'ciphertext-list',
    mark: 'public_key',
    read(json: Json): unknown {
      const { public_key, values } = fields(ciphertextList, 'list', json);
      const key = importKey(public_key);
      return values.map(([v, e]) => importCiphertext(v, e, key));
    },
  },
  {
    kind: 'ciphertext',
    mark: 'v',
    read(json: Json): unknown {
      const { v, e } = fields(ciphertext, 'ciphertext', json);
      return [importCiphertext(v, e)];
    },
  },
] as const;

/** Nothing for a Keymoot file that has lost its `format`, which is not to be read more loosely. */
export function pythonReader(json: Json): (typeof READERS)[number] | undefined {
  if ('format' in json || 'version' in json) return undefined;
  return READERS.find(({ mark }) => mark in json);
}

/** The list form of python-paillier's manual, in which N is a bare number. */
export function formatPythonList({ n }: PublicKey, request: Request): string {
  const values = request
    .map(exportCiphertext)
    .map(({ value, exponent }) => `["${value}", ${exponent}]`);
  return `{"public_key": {"n": ${n}}, "values": [\n${values.join(',\n')}\n]}\n`;
}
