// What each file of ciphertexts, requests, answers and single-owner keys is.

import { KeymootError } from '../../codec/error.ts';
import { at } from '../../codec/lists.ts';
import { plural } from '../../codec/text.ts';
import { requestFacts } from '../../keys/facts.ts';
import type { GroupKey } from '../../keys/group-key.ts';
import { bitLength } from '../../math/integers.ts';
import { encrypt } from '../../paillier/ciphertext.ts';
import { checkEpoch, type Part } from '../../paillier/parts.ts';
import { checkProof } from '../../paillier/proof.ts';
import { areUnitsModSquare, keyId, type PublicKey } from '../../paillier/public-key.ts';
import { type DecryptionShare, type Request, requestCode } from '../../paillier/reveal.ts';
import { askedIn, type LoadedRequest } from '../decrypt/requests.ts';
import type { Context, Describers, Description } from './inspect.ts';

type Checked = Pick<Description, 'keyId' | 'request' | 'checked' | 'unchecked'>;

function examineAsked(asked: LoadedRequest, { anyKey: key }: Context): Checked {
  const facts = { keyId: asked.keyId || undefined, request: asked.facts };
  if (key) asked.check(key);
  if (!asked.keyId) {
    const unchecked = 'It is from another tool, and says neither its key nor how large it may be.';
    return { ...facts, checked: ['It is well formed.'], unchecked };
  }
  if (key) return { ...facts, checked: ['It is well formed, and was made with this key.'] };
  const unchecked = 'Its value can be checked only against its public key.';
  return { ...facts, checked: ['It is well formed.'], unchecked };
}

function describeCiphertexts(value: Request, context: Context): Description {
  const asked = askedIn({ kind: 'ciphertext-list', value });
  const { count } = asked.facts;
  const { packing, bound } = at(value, 0);
  const room = packing && bound > 0n && ((1n << BigInt(packing.bits - 1)) - 1n) / bound;
  return {
    ...examineAsked(asked, context),
    title: packing
      ? `${plural(count, 'encrypted number')}, packed in ${plural(value.length, 'ciphertext')}`
      : count === 1
        ? 'An encrypted number (ciphertext)'
        : `${plural(count, 'encrypted number')} (ciphertexts)`,
    secrecy: 'It is not secret: only enough holders together, or a single owner, can read it.',
    use: `Add it to others made with the same key, or ask the holders to decrypt it.${
      room ? ` It has room for a sum of ${room.toLocaleString('en')} like it.` : ''
    }`,
  };
}

const FOR_HOLDERS = {
  secrecy: 'It is not secret.',
  use: 'Send it to the holders to answer with their shares, and then combine their answers.',
};

/** All that can be checked without the request. */
function examinePart(
  part: Part,
  units: readonly bigint[],
  count: number,
  group?: GroupKey,
): Checked & Pick<Description, 'holder' | 'use'> {
  if (group && part.keyId !== keyId(group))
    throw new KeymootError('This part was made with another key.');
  if (group) checkEpoch(group, part);
  if (group && (part.index > group.parties || !areUnitsModSquare(group, units))) {
    throw new KeymootError('The part is damaged: it does not fit its key.');
  }
  return {
    keyId: part.keyId,
    holder: part.index,
    request: { code: requestCode(part.request), count },
    checked: ['It is well formed.'],
    unchecked: 'Its proof is checked when it is combined, with the public key and the request.',
    use: 'Combine it with the public key, the request and the parts of other holders.',
  };
}

function describeShare(noun: string, part: DecryptionShare, { key: group }: Context): Description {
  return {
    ...examinePart(part, part.values, part.values.length, group),
    title: `A ${noun} from holder ${part.index}`,
    secrecy:
      'It holds no secret key, but enough of these reveal the result, so send it only to the asker.',
  };
}

function examineOwnerKey(key: PublicKey): Checked {
  const bits = bitLength(key.n);
  const warning = bits < 2047 ? ' That is too short for real secrets.' : '';
  return { keyId: keyId(key), checked: [`Its modulus has ${bits} bits.${warning}`] };
}

export const NUMBER_DESCRIBERS = {
  ciphertext: describeCiphertexts,
  'ciphertext-list': describeCiphertexts,
  'decryption-share': (part, context) => describeShare('decryption share', part, context),
  'randomness-share': (part, context) => describeShare('randomness share', part, context),
  'randomness-request': (value, context) => ({
    ...examineAsked(askedIn({ kind: 'randomness-request', value }), context),
    ...FOR_HOLDERS,
    title: 'A request to reveal numbers with a proof that anyone can check',
  }),
  'product-request': (value, context) => ({
    ...examineAsked(askedIn({ kind: 'product-request', value }), context),
    ...FOR_HOLDERS,
    title: 'A request to multiply encrypted numbers, round 1 of 2',
  }),
  'masked-product': (value, context) => ({
    ...examineAsked(askedIn({ kind: 'masked-product', value }), context),
    ...FOR_HOLDERS,
    title: 'A request to multiply encrypted numbers, round 2 of 2',
    unchecked: 'The proofs of its masks are checked when it is answered or combined.',
  }),
  'product-mask': (mask, { key: group }) => ({
    ...examinePart(
      mask,
      mask.pairs.flatMap(({ A, B }) => [A, B]),
      mask.pairs.length,
      group,
    ),
    title: `A mask for multiplying, from holder ${mask.index}`,
    secrecy: 'It is not secret, and reveals no number.',
  }),
  async 'decryption-proof'(proof, { engine, anyKey: key }) {
    // Whoever made a proof of a huge number asked for it, and a note says what it may mean.
    const { values, notes } = await checkProof(engine, proof.key, proof, { allowHuge: true });
    return {
      keyId: keyId(proof.key),
      request: requestFacts(proof.ciphertexts),
      values,
      title: 'A proof of decryption',
      secrecy: 'It holds no secret key, but anyone who has it can read its numbers.',
      use: 'Give it to whoever should be sure of the result. Its request code is that of the ciphertext.',
      checked: ['Each number, with its randomness, encrypts to the ciphertext.'],
      unchecked:
        [
          ...(key ? [] : ['It is for the key that it carries, so compare the key id with yours.']),
          ...notes,
        ].join(' ') || undefined,
    };
  },
  'owner-key': (key) => ({
    ...examineOwnerKey(key),
    title: 'The public key of a single owner',
    secrecy: 'It is not secret: give it to anyone.',
    use: 'Use it to encrypt and add numbers. Whoever has its private key can read each of them alone.',
    unchecked: 'Nothing shows who made it or how, so confirm the key id with its owner.',
  }),
  async 'private-key'(key, { engine }) {
    await key.decrypt(engine, await encrypt(engine, key.publicKey, [0n]));
    const { keyId: id, checked } = examineOwnerKey(key.publicKey);
    return {
      keyId: id,
      secret: true,
      checked: [...checked, 'It decrypts what its public key encrypts.'],
      title: 'The private key of a single owner',
      secrecy: 'It is secret: keep it safe, keep a backup, and never send it to anyone.',
      use: 'Decrypt with it, by "keymoot decrypt" or python-paillier.',
    };
  },
} satisfies Partial<Describers>;
