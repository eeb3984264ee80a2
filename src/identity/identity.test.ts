import { afterEach, describe, expect, test, vi } from 'vitest';
import { bigintToBytes, bytesToBigint, fromHex, toHex } from '../codec/bytes.ts';
import { times } from '../codec/lists.ts';
import { seeded } from '../testing/known-factors.ts';
import { flipped } from '../testing/meddling.ts';
import { readableCode, safetyWords } from './comparing.ts';
import { hasDistinctKeys, holderLabel, nameProblem } from './roster.ts';
import { ExchangeKey, OneWayCipher, seal, unseal } from './sealing.ts';
import { Identity, verifySignature } from './signing.ts';

afterEach(() => vi.restoreAllMocks());

const backEnds = {
  WebCrypto: () => vi.restoreAllMocks(),
  tweetnacl: () => vi.spyOn(crypto.subtle, 'importKey').mockRejectedValue(new Error('No Ed25519.')),
};
const rng = seeded('identity');
const message = rng.bytes(32);

describe.each(Object.keys(backEnds))('signatures by %s', (name) => {
  test('match test 2 of RFC 8032', async () => {
    backEnds[name]();
    const native = vi.spyOn(crypto.subtle, 'sign');
    const secret = fromHex('4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb');
    const identity = new Identity(secret);
    expect(identity.exportSecret()).toEqual(secret);
    expect(toHex(identity.publicKey)).toBe(
      '3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c',
    );
    expect(toHex(await identity.sign(Uint8Array.of(0x72)))).toBe(
      '92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da' +
        '085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00',
    );
    expect(native).toHaveBeenCalledTimes(name === 'WebCrypto' ? 1 : 0);
  });

  test.each(Object.keys(backEnds))('are judged rightly by %s', async (verifier) => {
    backEnds[name]();
    const identity = new Identity(rng.bytes(32));
    const [key, signature] = [identity.publicKey, await identity.sign(message)];
    const order = 2n ** 252n + 27742317777372353535851937790883648493n;
    const s = bytesToBigint(signature.slice(32).reverse());
    const unreduced = Uint8Array.of(
      ...signature.slice(0, 32),
      ...bigintToBytes(s + order).reverse(),
    );

    backEnds[verifier]();
    expect(await verifySignature(key, message, signature)).toBe(true);
    for (const forged of [
      [flipped(key), message, signature],
      [key.subarray(1), message, signature],
      [key, flipped(message), signature],
      [key, message, flipped(signature, 0)],
      [key, message, flipped(signature, 40)],
      [key, message, signature.subarray(1)],
      [key, message, unreduced],
    ]) {
      expect(await verifySignature(...forged)).toBe(false);
    }
  });
});

describe('sealing', () => {
  const key = rng.bytes(32);

  test('a sealed message is fresh each time, and opens only whole and with its key', () => {
    const sealed = seal(key, message);
    expect(unseal(key, sealed)).toEqual(message);
    expect(seal(key, message)).not.toEqual(sealed);
    expect(unseal(flipped(key), sealed)).toBeUndefined();
    for (const bad of [
      flipped(sealed),
      flipped(sealed, 0),
      sealed.slice(0, 30),
      sealed.slice(0, 5),
    ]) {
      expect(unseal(key, bad)).toBeUndefined();
    }
  });

  test("key exchange gives the shared key of NaCl's own test, from RFC 7748's pair", () => {
    const [alice, bob] = [
      '77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a',
      '5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb',
    ].map((hex) => new ExchangeKey(fromHex(hex)));
    const shared = '1b27556473e985d462cd51197a9a46c76009549eac6474f206c4ee0844f68389';
    expect(toHex(alice.sharedWith(bob.publicKey))).toBe(shared);
    expect(toHex(bob.sharedWith(alice.publicKey))).toBe(shared);
  });

  test('a private message is bound to its key, direction and sequence number', async () => {
    const cipher = new OneWayCipher(key, [1, 2]);
    const sealed = await cipher.encrypt(5, message);
    expect(await cipher.decrypt(5, sealed)).toEqual(message);
    expect(await cipher.decrypt(6, sealed)).toBeUndefined();
    expect(await cipher.decrypt(5, flipped(sealed))).toBeUndefined();
    expect(await new OneWayCipher(key, [2, 1]).decrypt(5, sealed)).toBeUndefined();
    expect(await new OneWayCipher(flipped(key), [1, 2]).decrypt(5, sealed)).toBeUndefined();
  });
});

test('safety words carry 132 bits, and a code 20 for each group', () => {
  const zero = new Uint8Array(32);
  expect(safetyWords(zero)).toEqual(times(12, () => 'abandon'));
  const oneBit = (bit) => fromHex((2n ** BigInt(bit)).toString(16).padStart(64, '0'));
  expect(new Set(times(132, (bit) => safetyWords(oneBit(bit)).join())).size).toBe(132);
  expect(readableCode(fromHex('00443214c7'), 2)).toBe('0123-4567');
});

test('rosters refuse bad names and repeated keys, and label holders by number', () => {
  for (const name of ['', ' ', 'a'.repeat(41), 'a\u202eb'])
    expect(nameProblem(name)).toMatch(/name/);
  expect(nameProblem('Zoë')).toBeUndefined();
  const roster = ['Ada', 'Holder 2', 'Holder 1'].map((name) => ({
    name,
    signingKey: rng.bytes(32),
  }));
  expect([1, 2, 3].map((j) => holderLabel(roster, j))).toEqual([
    'Ada (holder 1)',
    'Holder 2',
    'Holder 1 (holder 3)',
  ]);
  expect([hasDistinctKeys(roster), hasDistinctKeys([...roster, roster[0]])]).toEqual([true, false]);
});
