import { beforeAll, describe, expect, test } from 'vitest';
import { toHex } from '../../codec/bytes.ts';
import { digest, hash } from '../../codec/hash.ts';
import { times } from '../../codec/lists.ts';
import { unpackResidues } from '../../codec/residues.ts';
import { mod, sum } from '../../math/integers.ts';
import { crtModulus, primesBelow, productOf } from '../../math/primes.ts';
import { Rng } from '../../math/rng.ts';
import { flawInMasks } from '../../testing/masks.ts';
import { flipped, meddle } from '../../testing/meddling.ts';
import { failures, fulfilled, runAll, seatParties } from '../../testing/parties.ts';
import { addPacked } from '../words.ts';
import { removeNoise } from './encryption.ts';
import { lattice } from './lattice.ts';
import { DEGREE, maskBound } from './parameters.ts';
import { loadRings } from './ring.ts';
import { bucketModuli, Stock } from './stock.ts';
import { setUpTriples } from './triples.ts';

const rngOf = (channel, label = 'seed') => new Rng(hash('lattice test', label, channel.self));

/** Runs a protocol, and gives what each party returned and what it broadcast under each tag. */
async function overheard(options, protocol) {
  const table = seatParties(options);
  const said = table.channels.map((channel) => {
    const bodies = {};
    meddle(channel, (tag, body) => {
      bodies[tag] = [...(bodies[tag] ?? []), body];
      return body;
    });
    return bodies;
  });
  return { said, results: fulfilled(await runAll(table, protocol)) };
}

describe('two batches of triples', () => {
  const modulus = bucketModuli(2)[3];
  const COUNT = 100;
  let said = [];
  let results = [];
  beforeAll(async () => {
    ({ said, results } = await overheard({ parties: 2 }, async (channel) => {
      const make = await setUpTriples(channel, rngOf(channel));
      await expect(make([{ modulus, count: DEGREE + 1 }])).rejects.toThrow('do not fit');
      await expect(make([{ modulus: modulus << 16n, count: 1 }])).rejects.toThrow('do not fit');
      const orders = [{ modulus, count: COUNT }];
      return [...(await make(orders)), ...(await make(orders))].flat();
    }));
  }, 60_000);
  const pooled = (i, name) => sum(results.map((triples) => triples[i][name]));

  test('multiply rightly, and every share is uniform and fresh', () => {
    for (let i = 0; i < 2 * COUNT; i++) {
      expect(mod(pooled(i, 'a') * pooled(i, 'b') - pooled(i, 'c'), modulus)).toBe(0n);
    }
    const shares = results.flat().flatMap(({ a, b, c }) => [a, b, c]);
    expect(flawInMasks(shares, modulus)).toBeUndefined();
  });

  test('open each product only under a mask of full length', async () => {
    const rings = await loadRings();
    const masks = [0, 1].flatMap((batch) => {
      const total = rings.whole.zero();
      for (const bodies of said) addPacked(total, bodies['lattice: decrypt'][batch]);
      return removeNoise(rings, total).slice(0, COUNT);
    });
    const sums = masks.map((opened, i) => opened - pooled(i, 'a') * pooled(i, 'b'));
    expect(flawInMasks(sums, 2n * maskBound(2))).toBeUndefined();
  });

  test('never use a public element or a secret twice', async () => {
    // Two terms with the same s·c differ by errors alone, which are small modulo a prime of Δ.
    const { whole, spare } = await loadRings();
    const terms = said.flatMap((bodies) => [bodies['lattice: key'], bodies['lattice: encrypt']]);
    const lowest = terms.flat().map((body) => {
      const term = whole.zero();
      addPacked(term, body);
      return spare.inverse(spare.within(term)).values[0];
    });
    const gaps = lowest.flatMap((x, i) => lowest.slice(0, i).map((y) => Math.abs(x - y)));
    expect(Math.min(...gaps)).toBeGreaterThan(1000);
  });
});

test('products are right, and zero shares are published under fresh masks', async () => {
  const moduli = [2n, 30n, crtModulus(3, 2n ** 4500n), productOf(primesBelow(8192))];
  const wide = crtModulus(700, 2n ** 400n);
  const zeros = [{ modulus: wide, x: times(50, () => 0n), y: times(50, () => 0n) }];
  const { said, results } = await overheard({ parties: 3 }, async (channel) => {
    const multiplier = await lattice.setUp(channel, rngOf(channel));
    expect([4n, 8209n, 7n * 49n].map(multiplier.supports)).toEqual([false, false, false]);
    await multiplier.mulOpen('zeros', zeros);
    await multiplier.mulOpen('zeros', zeros);
    const rng = rngOf(channel, 'inputs');
    const draw = (m) => rng.manyBelow(4n * m, 2).map((value) => value - 2n * m);
    const batches = moduli.map((m) => ({ modulus: m, x: draw(m), y: draw(m), z: draw(m) }));
    return { batches, opened: await multiplier.mulOpen('mixed', batches) };
  });

  const pooled = (name, k, i) => sum(results.map(({ batches }) => batches[k][name][i]));
  const expected = moduli.map((m, k) =>
    times(2, (i) => mod(pooled('x', k, i) * pooled('y', k, i) + pooled('z', k, i), m)),
  );
  for (const { opened } of results) expect(opened).toEqual(expected);
  const published = (tag, count) =>
    said.flatMap((bodies) =>
      bodies[tag].flatMap((body) =>
        unpackResidues(body, [{ modulus: wide, values: Array(count) }]),
      ),
    );
  const all = [...published('zeros: mask', 100), ...published('zeros: open', 50)].flat();
  expect(flawInMasks(all, wide)).toBeUndefined();
  expect(said[0]['lattice: encrypt']).toHaveLength(1);
}, 60_000);

test("a party's key follows from its seed and the transcript alone", async () => {
  const keyOf = async (seed, opening) => {
    const { said } = await overheard({ parties: 2 }, async (channel) => {
      await channel.reduce('opening', 'sum', [{ modulus: 9n, values: [opening] }]);
      await lattice.setUp(channel, rngOf(channel, seed));
    });
    return toHex(await digest(said[0]['lattice: key'][0]));
  };
  const key = await keyOf('one', 1n);
  expect(await keyOf('one', 1n)).toBe(key);
  expect(await keyOf('two', 1n)).not.toBe(key);
  expect(await keyOf('one', 2n)).not.toBe(key);
}, 60_000);

test.each([
  ['it has the wrong length', (body) => body.subarray(4)],
  ['a number in it is out of range', (body) => flipped(body).fill(255, 0, 4)],
])('a ring element is refused if %s', async (cause, spoil) => {
  const table = seatParties({ parties: 2 });
  meddle(table.channels[1], (_, body) => spoil(body));
  const [error] = failures(await runAll(table, (c) => lattice.setUp(c, rngOf(c))));
  expect(error.message).toBe(`Ben (holder 2) sent a malformed "lattice: key" message: ${cause}.`);
});

describe('the stock', () => {
  function counted(parties) {
    const batches = [];
    const stock = new Stock(parties, async (orders) => {
      batches.push(orders.reduce((total, { count }) => total + count, 0));
      return orders.map(({ count }) => Array(count).fill({ a: 0n, b: 0n, c: 0n }));
    });
    return { batches, stock };
  }

  test('fills an order that takes several batches', async () => {
    const { batches, stock } = counted(2);
    const [triples] = await stock.take([{ modulus: 7n, count: 2 * DEGREE + 1 }]);
    expect(triples).toHaveLength(2 * DEGREE + 1);
    expect(batches).toHaveLength(3);
    expect(Math.max(...batches)).toBe(DEGREE);
  });

  test('serves a search and what follows it from few batches', async () => {
    const { batches, stock } = counted(1024);
    const [sieve, opening] = [crtModulus(3, 2n ** 1000n), crtModulus(750, 2n ** 1050n)];
    for (const opened of [0, 384, 384]) {
      await stock.take([
        { modulus: opening, count: opened },
        { modulus: sieve, count: 420 },
      ]);
    }
    await stock.take([{ modulus: crtModulus(1024, 2n ** 8400n), count: 6 }]);
    expect(batches).toHaveLength(1);
    expect(batches[0]).toBeGreaterThan(0.99 * DEGREE);
  });
});
