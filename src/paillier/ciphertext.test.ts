import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { times } from '../codec/lists.ts';
import { invert } from '../math/euclid.ts';
import { findPrime, partnerOf } from '../testing/known-factors.ts';
import { flawInMasks } from '../testing/masks.ts';
import { testEngine } from '../testing/parties.ts';
import { plainPow } from '../testing/pooling.ts';
import { add, checkCiphertexts, encrypt, encryptResidues } from './ciphertext.ts';
import { maxValue, signedValue } from './numbers.ts';

const engine = await testEngine();
const p = findPrime('p', 256, (x) => x % 12n === 11n);
const q = partnerOf(p, 256);
const [n, phi] = [p * q, (p - 1n) * (q - 1n)];
const key = { n };
const widest = { limit: maxValue(key) };

/** Paillier's own decryption, by someone who knows φ. */
function decrypt({ value, bound }) {
  return signedValue(key, (((plainPow(value, phi, n * n) - 1n) / n) * invert(phi, n)) % n, bound);
}

const randomnessOf = (value) => plainPow(value, invert(n, phi), n);

test('a ciphertext is (1+N)^m · r^N', async () => {
  expect(await encryptResidues(engine, key, [41n], [23n])).toEqual([
    (plainPow(1n + n, 41n, n * n) * plainPow(23n, n, n * n)) % (n * n),
  ]);
});

test('signed numbers decrypt, up to the largest', async () => {
  const values = [0n, 1n, -1n, 2n ** 256n, maxValue(key), -maxValue(key)];
  expect((await encrypt(engine, key, values, widest)).map(decrypt)).toEqual(values);
  await expect(encrypt(engine, key, [-maxValue(key) - 1n])).rejects.toThrow('too large');
});

test('lists add place by place', async () => {
  const value = fc.bigInt(-(2n ** 255n), 2n ** 255n);
  const property = fc.asyncProperty(
    fc.array(fc.tuple(value, value), { minLength: 1 }),
    async (rows) => {
      const lists = await Promise.all(rows.map((row) => encrypt(engine, key, row)));
      const totals = rows.reduce(([a, b], [x, y]) => [a + x, b + y]);
      expect((await add(engine, key, lists)).map(decrypt)).toEqual(totals);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

// These two draw from the system's generator. With 128 draws, bad luck is rarer than 2^−70.
test('every encryption has fresh, full-length randomness', async () => {
  const zeros = () =>
    encrypt(
      engine,
      key,
      times(64, () => 0n),
    );
  const ciphertexts = [...(await zeros()), ...(await zeros())];
  expect(
    flawInMasks(
      ciphertexts.map(({ value }) => randomnessOf(value)),
      n,
    ),
  ).toBeUndefined();
});

test('every sum has fresh, full-length randomness, so it does not show its terms', async () => {
  const [term] = await encrypt(engine, key, [5n]);
  const list = times(64, () => term);
  const sums = [
    ...(await add(engine, key, [list, list], { allowRepeats: true })),
    ...(await add(engine, key, [list, list], { allowRepeats: true })),
  ];
  const added = sums.map(({ value }) => randomnessOf(value * invert(term.value ** 2n, n)));
  expect(flawInMasks(added, n)).toBeUndefined();
});

describe('refusals', () => {
  test('a value that is not a unit, a foreign key, an impossible bound', async () => {
    const [good] = await encrypt(engine, key, [1n]);
    for (const value of [0n, -1n, p, 3n * n, n * n, n * n + 1n]) {
      await expect(add(engine, key, [[good], [{ ...good, value }]])).rejects.toThrow('not a unit');
    }
    expect(() => checkCiphertexts({ n: n + 2n }, [good])).toThrow('another key');
    expect(() => checkCiphertexts(key, [{ ...good, bound: n }])).toThrow('its bound');
  });

  test('a second copy of a ciphertext, wherever it stands, unless that is asked for', async () => {
    const [a, b, c] = await encrypt(engine, key, [1n, 1n, 3n]);
    const relabelled = { ...a, bound: 5n };
    await expect(add(engine, key, [[a], [b], [relabelled]])).rejects.toThrow(/Term 3 .* term 1/);
    await expect(
      add(engine, key, [
        [a, b],
        [c, a],
      ]),
    ).rejects.toThrow('repeats');
    expect((await add(engine, key, [[a], [b]])).map(decrypt)).toEqual([2n]);
    expect((await add(engine, key, [[c], [c]], { allowRepeats: true })).map(decrypt)).toEqual([6n]);
  });

  test('no lists, uneven lists, a sum that could wrap, a result past its bound', async () => {
    const large = await encrypt(engine, key, [maxValue(key)], widest);
    await expect(add(engine, key, [])).rejects.toThrow('nothing to add');
    await expect(add(engine, key, [large, []])).rejects.toThrow('different lengths');
    await expect(add(engine, key, [large, await encrypt(engine, key, [1n])])).rejects.toThrow(
      'overflow',
    );
    expect(() => decrypt({ ...large[0], bound: 2n ** 256n })).toThrow('larger than its ciphertext');
  });
});
