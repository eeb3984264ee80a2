import type { GroupKey } from '../ceremony/group-key.ts';
import { checkKey, checkKeyProofs } from '../ceremony/key-checks.ts';
import { checkTranscript } from '../ceremony/transcript.ts';
import { KeymootError } from '../codec/error.ts';
import { at } from '../codec/lists.ts';
import { plural } from '../codec/text.ts';
import { holderLabel } from '../identity/roster.ts';
import type { Engine } from '../math/engine.ts';
import { checkCiphertexts } from '../paillier/ciphertext.ts';
import { isUnitModSquare, keyId } from '../paillier/public-key.ts';
import { type DecryptionShare, requestCode } from '../paillier/reveal.ts';
import { type KeyFacts, keyFacts, type RequestFacts, requestFacts } from './facts.ts';
import {
  about,
  checkWholeShare,
  KINDS,
  type Kind,
  type Parsed,
  parse,
  type Source,
} from './load.ts';

/** What a file is, in sentences for someone who has forgotten. */
export interface FileFacts {
  readonly kind: Kind;
  readonly title: string;
  readonly secret: boolean;
  /** Who may see it. */
  readonly secrecy: string;
  /** What to do with it. */
  readonly use: string;
  /** What was checked and found right. */
  readonly checked: readonly string[];
  /** What cannot be checked from this file alone. */
  readonly unchecked?: string;
  readonly keyId: string;
  readonly key?: KeyFacts;
  /** Whose share it is, counted from 1. */
  readonly holder?: number;
  readonly request?: RequestFacts;
}

/** Says what any file is, and checks all that can be checked. A ciphertext needs `key` for that. */
export function inspect(engine: Engine, source: Source, key?: GroupKey): Promise<FileFacts> {
  return about(source, async () => {
    const file = await parse(source, KINDS);
    const facts = await describe(engine, file, key);
    if (key && facts.keyId !== keyId(key))
      throw new KeymootError('This file belongs to another key.');
    return { kind: file.kind, secret: file.kind === 'key-share', ...facts };
  });
}

type Description = Omit<FileFacts, 'kind' | 'secret'>;

async function describe(
  engine: Engine,
  { kind, value }: Parsed,
  key?: GroupKey,
): Promise<Description> {
  switch (kind) {
    case 'public-key':
      return {
        ...(await examineKey(engine, value)),
        title: 'A public key',
        secrecy: 'It is not secret: give it to anyone.',
        use: 'Use it to encrypt and add numbers, and to combine decryption shares.',
      };
    case 'key-share': {
      await checkWholeShare(engine, value);
      const examined = await examineKey(engine, value.key);
      return {
        ...examined,
        checked: [...examined.checked, 'The share matches its key.'],
        holder: value.index,
        title: `The key share of ${holderLabel(value.key.roster, value.index)}`,
        secrecy: 'It is secret: keep it safe, keep a backup, and never send it to anyone.',
        use: 'Use it to make your decryption share when the holders agree to reveal a total.',
      };
    }
    case 'transcript': {
      const examined = await examineKey(engine, value.key);
      await checkTranscript(value);
      return {
        ...examined,
        checked: [...examined.checked, 'Every holder signed this record of the messages.'],
        title: 'The transcript of a key ceremony',
        secrecy: 'It is not secret: it holds the public key and hashes of the messages.',
        use: 'Keep it as the record of how the key was made. Decrypting does not need it.',
      };
    }
    case 'ciphertext':
    case 'ciphertext-list':
      if (key) checkCiphertexts(key, value);
      return {
        keyId: at(value, 0).keyId,
        request: requestFacts(value),
        checked: [key ? 'It is well formed, and was made with this key.' : 'It is well formed.'],
        unchecked: key ? undefined : 'Its value can be checked only against its public key.',
        title:
          value.length === 1
            ? 'An encrypted number (ciphertext)'
            : `${plural(value.length, 'encrypted number')} (ciphertexts)`,
        secrecy: 'It is not secret: nobody can read it unless enough holders agree.',
        use: 'Add it to others made with the same key, or ask the holders to decrypt it.',
      };
    case 'decryption-share':
      if (key) checkPartFits(key, value);
      return {
        keyId: value.keyId,
        holder: value.index,
        request: { code: requestCode(value.request), count: value.values.length },
        checked: ['It is well formed.'],
        unchecked: 'Its proof is checked when it is combined, with the public key and the request.',
        title: `A decryption share from holder ${value.index}`,
        secrecy:
          'It holds no secret key, but enough of these reveal the result, so send it only to the asker.',
        use: 'Combine it with the public key, the request and the parts of other holders.',
      };
  }
}

/** All that can be checked without the request. */
function checkPartFits(key: GroupKey, part: DecryptionShare): void {
  if (part.keyId !== keyId(key)) throw new KeymootError('This part was made with another key.');
  const fits =
    part.index <= key.parties &&
    part.epoch === key.epoch &&
    part.values.every((value) => isUnitModSquare(key, value));
  if (!fits) throw new KeymootError('The decryption share is damaged: it does not fit its key.');
}

async function examineKey(
  engine: Engine,
  key: GroupKey,
): Promise<Pick<FileFacts, 'keyId' | 'key' | 'checked' | 'unchecked'>> {
  await checkKey(key);
  await checkKeyProofs(engine, key);
  return {
    keyId: keyId(key),
    key: keyFacts(key),
    checked: [
      `All ${key.parties} holders signed the key.`,
      'Its certificate shows that the modulus is a product of two primes.',
      'Its commitments show that the shares make a working key.',
    ],
    unchecked: 'Anyone can make a key under any names, so confirm the fingerprint with a holder.',
  };
}
