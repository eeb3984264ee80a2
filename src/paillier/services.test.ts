import { describe, expect, test } from 'vitest';
import { times } from '../codec/lists.ts';
import { dealKnownKey, N, P, Q } from '../testing/known-factors.ts';
import { flawInMasks } from '../testing/masks.ts';
import { runSteps, seatParties, testEngine } from '../testing/parties.ts';
import { encrypt, encryptWith } from './ciphertext.ts';
import { PrivateKey } from './private-key.ts';
import {
  askProduct,
  MaskCombiner,
  ProductCombiner,
  productHash,
  productMask,
  productShare,
} from './product.ts';
import { makeMask } from './product-masks.ts';
import { checkProof } from './proof.ts';
import { RandomnessCombiner, randomnessShare } from './recovery.ts';
import { Combiner } from './reveal.ts';
import { combinePartials } from './threshold.ts';

const engine = await testEngine();
const owner = new PrivateKey(P, Q);

async function dealt(settings) {
  const outcomes = await runSteps(settings, dealKnownKey);
  const key = { ...outcomes[0].sharing, roster: seatParties(settings).terms.roster };
  return { key, share: (j) => outcomes[j - 1].share };
}

const small = await dealt({});
const large = await dealt({ parties: 5, threshold: 3 });
const { key, share } = small;

/** A toy key has no room for the product of two ordinary bounds. */
const enc = async (...values) =>
  (await encrypt(engine, key, values)).map((ciphertext) => ({ ...ciphertext, bound: 2n ** 64n }));

async function roundOne({ key, share }, request) {
  const combiner = new MaskCombiner(engine, key, request);
  for (const j of request.holders.toReversed()) {
    await combiner.add(await productMask(engine, key, share(j), request));
  }
  return combiner.next();
}

const roundTwo = ({ key, share }, masked) =>
  Promise.all(masked.holders.map((j) => productShare(engine, key, share(j), masked)));

const [x, y] = [await enc('-1.5', 0, 7), await enc('0.25', 9, '-3')];
const request = askProduct(key, x, y, [3, 1]);
const masked = await roundOne(small, request);
const [mine, theirs] = masked.masks;
const answer = (changed) => productShare(engine, key, share(1), { ...masked, ...changed });

describe('multiplying two ciphertexts', () => {
  test.each([
    [[1, 2], small],
    [[3, 2], small],
    [[5, 2, 4], large],
  ])('is exact with holders %j', async (holders, table) => {
    const second = await roundOne(table, askProduct(table.key, x, y, holders));
    const combiner = await ProductCombiner.start(engine, table.key, second);
    for (const part of await roundTwo(table, second)) await combiner.add(part);
    const { values } = await owner.decrypt(engine, await combiner.product());
    expect(values).toEqual(['-0.375', '0', '-21']);
  });

  test('opens only uniform numbers, and masks anew for each request', async () => {
    const zeros = await enc(...times(64, () => 0));
    const opened = [];
    for (const _ of [1, 2]) {
      const second = await roundOne(small, askProduct(key, zeros, zeros, [1, 2]));
      opened.push(...(await combinePartials(engine, key, await roundTwo(small, second))));
    }
    expect(flawInMasks(opened, N)).toBeUndefined();
  });

  test.each(['A', 'B', 'e', 'w', 'z', 'zPrime'])(
    'a mask with another %s is refused by name',
    async (field) => {
      for (const change of [
        (v) => v + 1n,
        (v) => (v * (1n + N)) % N ** 2n,
        (v) => v + N,
        () => 0n,
      ]) {
        const pairs = theirs.pairs.with(2, {
          ...theirs.pairs[2],
          [field]: change(theirs.pairs[2][field]),
        });
        await expect(answer({ masks: [mine, { ...theirs, pairs }] })).rejects.toMatchObject({
          culprit: 3,
          message: expect.stringMatching('fails its proof'),
        });
      }
    },
  );

  test('a holder does not answer without its own mask, or for other factors', async () => {
    const asked = { request: productHash(request), ys: y.map(({ value }) => value) };
    const forged = await makeMask(engine, key, { index: 1, secret: 5n }, asked);
    await expect(answer({ masks: [forged, theirs] })).rejects.toThrow('has been replaced');
    await expect(answer({ masks: [theirs, theirs] })).rejects.toThrow('one mask from each');
    await expect(answer({ masks: [mine, mine, theirs] })).rejects.toThrow('one mask from each');
    await expect(answer({ masks: [mine, { ...mine, index: 3 }] })).rejects.toThrow('its proof');
    await expect(answer({ x: y })).rejects.toThrow('another request');
    await expect(productMask(engine, key, share(2), request)).rejects.toThrow('does not ask');
    await expect(productShare(engine, key, share(2), masked)).rejects.toThrow('does not ask');
  });

  test('its parts do not decrypt a factor', async () => {
    const [part] = await roundTwo(small, masked);
    await expect(new Combiner(engine, key, x).add(part)).rejects.toThrow('another request');
  });

  test('a request that cannot be served is refused', async () => {
    for (const holders of [[1], [1, 1], [1, 4], [0, 1], [1, 2, 3]]) {
      expect(() => askProduct(key, x, y, holders)).toThrow('exactly 2 different');
    }
    expect(() => askProduct(key, x, y.slice(1), [1, 2])).toThrow('different lengths');
    const wide = await encrypt(engine, key, [1]);
    expect(() => askProduct(key, wide, wide, [1, 2])).toThrow('overflow');
    const packed = await encrypt(engine, key, [1], { pack: { limit: 1, room: 1 } });
    expect(() => askProduct(key, packed, packed, [1, 2])).toThrow('Packed');
  });
});

const randomness = [23n, N - 2n];
const vector = await encryptWith(engine, key, ['41', '-0.5'], randomness);

const { salt, nthRoots } = await owner.prove(engine, []);
const ofKey = { salt, nthRoots };

describe('recovering randomness', () => {
  test.each([
    [[1, 2], small],
    [[3, 1], small],
    [[4, 1, 5], large],
  ])('gives the very r with holders %j', async (holders, table) => {
    const combiner = new RandomnessCombiner(engine, table.key, vector);
    for (const j of holders) {
      await expect(combiner.prove(ofKey)).rejects.toThrow('more needed');
      await combiner.add(await randomnessShare(engine, table.key, table.share(j), vector));
    }
    const proof = await combiner.prove(ofKey);
    expect(proof.randomness).toEqual(randomness);
    expect((await checkProof(engine, { n: N }, proof)).values).toEqual(['41', '-0.50']);
  });

  test('a changed part is refused by name, and a negated root does no harm', async () => {
    const part = await randomnessShare(engine, key, share(2), vector);
    const combiner = new RandomnessCombiner(engine, key, vector);
    for (const changed of [
      { b: part.b + 1n },
      { b: part.b + N },
      { g: part.g + 1n },
      { roots: part.roots.toReversed() },
      { roots: part.roots.slice(1) },
      { values: part.values.toReversed() },
    ]) {
      await expect(combiner.add({ ...part, ...changed })).rejects.toMatchObject({ culprit: 2 });
    }
    await combiner.add({ ...part, roots: part.roots.map((w) => N - w) });
    await combiner.add(await randomnessShare(engine, key, share(3), vector));
    expect((await combiner.prove(ofKey)).randomness).toEqual(randomness);
  });
});
