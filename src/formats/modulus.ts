import * as z from 'zod/mini';
import {
  checkModulus,
  type ModulusTranscript,
  modulusColluders,
  modulusFingerprint,
  type SignedModulus,
} from '../ceremony/modulus.ts';
import { listed, plural } from '../codec/text.ts';
import type { KeyFacts } from '../keys/facts.ts';
import { abridged, checkChains } from '../keys/transcript.ts';
import type { Engine } from '../math/engine.ts';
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
  version: 1,
  maxBytes: 2 ** 20,
  schema: z.strictObject({ N: natural, ...CEREMONY_FIELDS }),
  fromFields: ({ N, holders, ...same }): SignedModulus => ({ ...same, n: N, roster: holders }),
  toFields: ({ n, roster, ...same }: SignedModulus) => ({ ...same, N: n, holders: roster }),
});

export const modulusTranscriptFormat: Format<ModulusTranscript> = defineFormat({
  kind: 'modulus-transcript',
  noun: 'transcript of a modulus',
  version: 1,
  maxBytes: transcriptFormat.maxBytes,
  schema: z.strictObject({ modulus: embedded(modulusFormat), ...CHAIN_FIELDS }),
  fromFields: (fields): ModulusTranscript => fields,
  toFields: (transcript: ModulusTranscript) => abridged(transcript),
});

interface NamedText {
  readonly name: string;
  readonly text: string;
}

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
function modulusFacts(modulus: SignedModulus): KeyFacts {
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
  };
}

interface Description {
  readonly keyId: string;
  readonly title: string;
  readonly secrecy: string;
  readonly use: string;
  readonly checked: readonly string[];
  readonly unchecked: string;
}

/** Checks either file, and says what it is. */
export async function examineModulus(
  engine: Engine,
  file: SignedModulus | ModulusTranscript,
): Promise<Description> {
  const isTranscript = 'chains' in file;
  const modulus = isTranscript ? file.modulus : file;
  await checkModulus(engine, modulus);
  if (isTranscript) checkChains(file, modulus.transcript);
  const { id, fingerprint, bits, holders, colluders, rehearsal } = modulusFacts(modulus);
  const what = `${rehearsal ? 'rehearsal ' : ''}RSA modulus of ${bits} bits`;
  const article = rehearsal ? 'a' : 'an';
  return {
    keyId: id,
    title: `${isTranscript ? 'The transcript' : 'The signed record'} of ${article} ${what}`,
    secrecy: 'It is not secret: give it to anyone.',
    use: rehearsal
      ? 'One machine saw its factors, so use it for practice only.'
      : 'Use its N in an accumulator or a delay function. It is no key: nobody can decrypt with it.',
    checked: [
      `It is signed by ${listed(holders)}, and its fingerprint is ${fingerprint}.`,
      'Its certificate shows that the modulus is a product of two primes.',
    ],
    unchecked:
      `The factors are unknown only if at most ${plural(colluders, 'maker')} colluded. ` +
      'Anyone can sign under any names, so confirm the fingerprint with one of them.',
  };
}
