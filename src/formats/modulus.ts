import * as z from 'zod/mini';
import {
  type ModulusTranscript,
  modulusColluders,
  modulusFingerprint,
  type SignedModulus,
} from '../ceremony/modulus.ts';
import type { NamedText } from '../codec/source.ts';
import type { KeyFacts } from '../keys/facts.ts';
import { abridged } from '../keys/transcript.ts';
import { bitLength } from '../math/integers.ts';
import { keyId } from '../paillier/public-key.ts';
import { natural } from './fields.ts';
import { defineFormat, embedded, type Format } from './format.ts';
import { formatJson } from './json.ts';
import { CEREMONY_FIELDS, CHAIN_FIELDS, transcriptFormat } from './keys.ts';

/** It has none of a Paillier key's fields, since nothing encrypted with it could be decrypted. */
export const modulusFormat: Format<SignedModulus> = defineFormat({
  kind: 'modulus',
  noun: 'signed RSA modulus',
  maxBytes: 2 ** 20,
  schema: z.strictObject({ N: natural, ...CEREMONY_FIELDS }),
  fromFields: ({ N, holders, ...same }): SignedModulus => ({ ...same, n: N, roster: holders }),
  toFields: ({ n, roster, ...same }: SignedModulus) => ({ ...same, N: n, holders: roster }),
});

export const modulusTranscriptFormat: Format<ModulusTranscript> = defineFormat({
  kind: 'modulus-transcript',
  noun: 'transcript of a modulus',
  maxBytes: transcriptFormat.maxBytes,
  schema: z.strictObject({ modulus: embedded(modulusFormat), ...CHAIN_FIELDS }),
  fromFields: (fields): ModulusTranscript => fields,
  toFields: (transcript: ModulusTranscript) => abridged(transcript),
});

/** What a ceremony for a modulus ends with, in the shape of a key's facts and public files. */
export function modulusResult(made: ModulusTranscript): {
  key: KeyFacts;
  publicKey: NamedText;
  transcript: NamedText;
} {
  const { key, publicKey } = modulusFile(made.modulus);
  return {
    key,
    publicKey,
    transcript: {
      name: publicKey.name.replace('.json', '-transcript.json'),
      text: formatJson(modulusTranscriptFormat.write(made)),
    },
  };
}

export function modulusFile(modulus: SignedModulus): { key: KeyFacts; publicKey: NamedText } {
  const key = modulusFacts(modulus);
  const name = `${key.rehearsal ? 'rehearsal-' : ''}modulus-${key.fingerprint.slice(0, 4)}.json`;
  return { key, publicKey: { name, text: formatJson(modulusFormat.write(modulus)) } };
}

/** Its threshold is how many makers could factor it, had they kept what they saw. */
export function modulusFacts(modulus: SignedModulus): KeyFacts {
  const colluders = modulusColluders(modulus);
  return {
    id: keyId(modulus),
    fingerprint: modulusFingerprint(modulus),
    bits: bitLength(modulus.n),
    holders: modulus.roster.map(({ name }) => name),
    threshold: colluders + 1,
    colluders,
    purpose: 'modulus',
    rehearsal: modulus.rehearsal,
    madeOnTrust: !modulus.protocol,
  };
}
