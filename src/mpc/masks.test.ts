import { describe, expect, test } from 'vitest';
import { oneTo, times } from '../codec/lists.ts';
import { unpackResidues } from '../codec/residues.ts';
import { mod, sum } from '../math/integers.ts';
import { seeded } from '../testing/known-factors.ts';
import { flawInMasks } from '../testing/masks.ts';
import { meddle, watchProducts } from '../testing/meddling.ts';
import { runSteps } from '../testing/parties.ts';
import { mulOpen, mulShared } from './arithmetic.ts';
import { replicated } from './replicated.ts';

const PRIME = 2n ** 127n - 1n;
const COUNT = 16;
const zeros = (length) => times(length, () => 0n);

describe('replicated sharing', () => {
  /** What each party passes on and publishes when all inputs are zero, so that only masks are left. */
  function record(changed) {
    return runSteps({}, async ({ channel }) => {
      const label = `${channel.self} ${channel.self === changed}`;
      const multiplier = await replicated.setUp(channel, seeded(label));
      const sent = { x: [], y: [], terms: [] };
      meddle(channel, (_, body, to) => {
        if (body.length === 0) return body;
        const values = unpackResidues(body, [{ modulus: PRIME, values: zeros(body.length / 16) }]);
        const passed = to === (channel.self % 3) + 1 ? 'y' : 'x';
        sent[to ? passed : 'terms'].push(...values[0]);
        return body;
      });
      const batch = { modulus: PRIME, x: zeros(COUNT), y: zeros(COUNT) };
      for (const _ of [1, 2]) await mulOpen({ channel, multiplier }, 'test', [batch, batch]);
      return sent;
    });
  }

  function termMasks(everyone, j) {
    const [own, next, previous] = [0, 1, 2].map((step) => everyone[(j - 1 + step) % 3]);
    return own.terms.map((term, i) =>
      mod(term - own.x[i] * own.y[i] - (own.x[i] + next.x[i]) * previous.y[i], PRIME),
    );
  }

  test('gives each share to one neighbour only, and masks every share and term afresh', async () => {
    const everyone = await record();
    expect(everyone.flatMap(({ x, y }) => [x.length, y.length])).toEqual(times(6, () => 4 * COUNT));
    const masks = everyone.flatMap(({ x, y }, i) => [...x, ...y, ...termMasks(everyone, i + 1)]);
    expect(flawInMasks(masks, PRIME)).toBeUndefined();
  });

  test('has masks that each party helps to hide, so the neighbour cannot take them off', async () => {
    const masksOf = (everyone) =>
      everyone.flatMap(({ x, y }, i) => [...x, ...y, ...termMasks(everyone, i + 1)]);
    const before = masksOf(await record());
    for (const changed of oneTo(3)) {
      const shifts = masksOf(await record(changed)).map((mask, i) => mod(mask - before[i], PRIME));
      expect(flawInMasks(shifts, PRIME)).toBeUndefined();
    }
  });

  /** Drawn shares, and their products when multiplied between two batches that are passed on. */
  function draw(changed) {
    return runSteps({}, async ({ channel }) => {
      const label = `${channel.self} ${channel.self === changed}`;
      const multiplier = await replicated.setUp(channel, seeded(label));
      const drawn = multiplier.draw(PRIME, COUNT);
      const given = (y) => ({ modulus: PRIME, x: [1n], y: [y] });
      return {
        ...drawn,
        opened: await mulOpen({ channel, multiplier }, 'test', [given(1n), drawn, given(2n)]),
      };
    });
  }

  test('draws shares that multiply rightly', async () => {
    const everyone = await draw();
    const total = (name, i) => sum(everyone.map((shares) => shares[name][i]));
    const products = times(COUNT, (i) => (total('x', i) * total('y', i)) % PRIME);
    expect(everyone[0].opened).toEqual([[9n], products, [18n]]);
  });

  // A party that knew one neighbour's p and the other's q could get 2^p from a screen, and so p.
  test('draws each share from both neighbours, so that neither knows it', async () => {
    const sharesOf = (everyone) => everyone.flatMap(({ x, y }) => [...x, ...y]);
    const before = sharesOf(await draw());
    expect(flawInMasks(before, PRIME)).toBeUndefined();
    for (const changed of oneTo(3)) {
      const shifts = sharesOf(await draw(changed)).map((share, i) => mod(share - before[i], PRIME));
      expect(flawInMasks(shifts, PRIME)).toBeUndefined();
    }
  });
});

test('a shared product is opened only behind a fresh, uniform z from every party', async () => {
  const masks = await runSteps({}, async (party) => {
    const products = watchProducts(party);
    const batch = { modulus: PRIME, x: zeros(COUNT), y: zeros(COUNT) };
    await mulShared(party, 'test', [batch, batch]);
    return products('test').flatMap(({ z }) => z);
  });
  expect(flawInMasks(masks.flat(), PRIME)).toBeUndefined();
});
