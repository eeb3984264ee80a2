import { checkPrimeSync } from 'node:crypto';
import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { times } from '../codec/lists.ts';
import { hashToUnit } from '../math/hash-to.ts';
import { bitLength } from '../math/integers.ts';
import { randomPrime } from '../math/random-prime.ts';
import { N, P, Q, seeded } from '../testing/known-factors.ts';
import { flawInMasks } from '../testing/masks.ts';
import { testEngine } from '../testing/parties.ts';
import { plainPow } from '../testing/pooling.ts';
import { encrypt, encryptWith } from './ciphertext.ts';
import { fixedBaseMasks, freshMasks, MaskPool } from './masks.ts';
import { PrivateKey } from './private-key.ts';
import { checkProof } from './proof.ts';

const engine = await testEngine();
const owner = new PrivateKey(P, Q);
const key = { n: N };
const zeros = times(128, () => 0n);

test('a new key is two different primes of half its length, and shows neither', async () => {
  const made = await PrivateKey.generate(engine);
  const { p, q } = made.factors();
  expect([p, q, made.publicKey.n].map(bitLength)).toEqual([1024, 1024, 2048]);
  expect([checkPrimeSync(p), checkPrimeSync(q)]).toEqual([true, true]);
  expect(inspect(made, { depth: 9, showHidden: true })).not.toContain(`${p}`.slice(0, 20));
  await expect(PrivateKey.generate(engine, 1024)).rejects.toThrow('2048');
});

test('a composite that passes one round of the prime test is not taken', async () => {
  let calls = 0;
  const lucky = {
    ...engine,
    pow: async (batch) => (calls++ === 0 ? batch.map(() => 1n) : engine.pow(batch)),
  };
  for (const label of ['a', 'b', 'c', 'd']) {
    calls = 0;
    expect(checkPrimeSync(await randomPrime(lucky, seeded(label), 256))).toBe(true);
  }
});

test('factors that are not two primes are refused, never used', async () => {
  expect(() => new PrivateKey(P, P)).toThrow('damaged');
  expect(() => new PrivateKey(1n, N)).toThrow('damaged');
  const composite = new PrivateKey(P, Q * 1_000_037n);
  const vector = await encrypt(engine, composite.publicKey, [1]);
  await expect(composite.decrypt(engine, vector)).rejects.toThrow('damaged');
  await expect(composite.prove(engine, vector)).rejects.toThrow('damaged');
});

test('a given randomness comes back, and proves the numbers and no others', async () => {
  const vector = await encryptWith(engine, key, ['-4.5', 7], [23n, N - 2n], { places: 1 });
  expect(vector[0].value).toBe(
    (plainPow(1n + N, N - 45n, N * N) * plainPow(23n, N, N * N)) % (N * N),
  );
  const proof = await owner.prove(engine, vector);
  expect(proof.randomness).toEqual([23n, N - 2n]);
  expect((await checkProof(engine, key, proof)).values).toEqual(['-4.5', '7.0']);
  for (const randomness of [[24n, N - 2n], [N - 23n, N - 2n], [23n + N, N - 2n], [P, 1n], [23n]]) {
    await expect(checkProof(engine, key, { ...proof, randomness })).rejects.toThrow('false');
  }
  for (const bad of [[0n], [P], [2n, 3n]]) {
    await expect(encryptWith(engine, key, [1], bad)).rejects.toThrow('a unit');
  }
});

test.each([
  ['a large prime', P],
  ['a small prime', 3n],
])('the maker of a key that repeats %s cannot prove a second number', async (_, p) => {
  const n = p ** 4n;
  const [honest] = await encryptWith(engine, { n }, [0], [2n]);
  const ciphertexts = [{ ...honest, bound: n / 3n - 1n }];
  // Another r fits the same ciphertext, with a number that is not 0.
  const r = 2n * (1n + p);
  expect(plainPow(r, n, n)).toBe(honest.value % n);
  expect(plainPow(r, n, n * n)).not.toBe(honest.value);
  const { salt, nthRoots } = await owner.prove(engine, []);
  const forged = { ciphertexts, randomness: [r], salt, nthRoots };
  await expect(checkProof(engine, { n }, forged)).rejects.toThrow('one number only');
});

test('a proof needs every root of its key', async () => {
  const proof = await owner.prove(engine, await encrypt(engine, key, [5]));
  for (const nthRoots of [[], proof.nthRoots.slice(0, -1), proof.nthRoots.with(6, 1n)]) {
    await expect(checkProof(engine, key, { ...proof, nthRoots })).rejects.toThrow(
      'one number only',
    );
  }
});

describe('masks', () => {
  test("an owner's are uniform, modulo N and each factor", async () => {
    const vector = await encrypt(engine, key, zeros, { masks: owner.masks(engine) });
    expect(new Set((await owner.decrypt(engine, vector)).values)).toEqual(new Set(['0']));
    const { randomness } = await owner.prove(engine, vector);
    for (const m of [N, P, Q])
      expect(
        flawInMasks(
          randomness.map((r) => r % m),
          m,
        ),
      ).toBeUndefined();
  });

  test('a pool gives each once, to overlapping callers and past its end', async () => {
    let computed = 0;
    const counting = {
      ...engine,
      pow(batch) {
        computed += batch.length;
        return engine.pow(batch);
      },
    };
    const pool = new MaskPool(freshMasks(counting, key));
    await pool.fill(100);
    const take = (count) => encrypt(engine, key, zeros.slice(0, count), { masks: pool });
    const early = await Promise.all([take(0), take(40), take(40)]);
    expect([computed, pool.size]).toEqual([100, 20]);
    const late = await Promise.all([take(30), take(30)]);
    expect([computed, pool.size]).toEqual([140, 0]);
    const { randomness } = await owner.prove(engine, [...early, ...late].flat());
    expect(flawInMasks(randomness, N)).toBeUndefined();
    await expect(encrypt(engine, { n: N + 2n }, [1], { masks: pool })).rejects.toThrow(
      'another key',
    );
  });

  test('the fixed base is (−x²)^N, under fresh exponents 128 bits longer than a factor', async () => {
    const asked = [];
    const watching = {
      ...engine,
      pow(batch) {
        asked.push(...batch);
        return engine.pow(batch);
      },
    };
    const masks = fixedBaseMasks(watching, key);
    const values = times(64, String);
    for (const _ of [1, 2]) {
      const vector = await encrypt(engine, key, values, { masks });
      expect((await owner.decrypt(engine, vector)).values).toEqual(values);
    }
    const [, ...powers] = asked;
    const base = plainPow(N - (hashToUnit(N, 'fixed base') ** 2n % N), N, N * N);
    expect(new Set(powers.map((power) => power.base))).toEqual(new Set([base]));
    expect(
      flawInMasks(
        powers.map(({ exponent }) => exponent),
        2n ** 256n,
      ),
    ).toBeUndefined();
  });
});
