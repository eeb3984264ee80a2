import { describe, expect, test } from 'vitest';
import { hash } from '../../codec/hash.ts';
import { times } from '../../codec/lists.ts';
import { abs, bitLength, mod, twoTo } from '../../math/integers.ts';
import { primesBelow, productOf } from '../../math/primes.ts';
import { Rng } from '../../math/rng.ts';
import { flawInMasks } from '../../testing/masks.ts';
import { LatticeShare, removeNoise } from './encryption.ts';
import { noiseFrom, rowBelow } from './noise.ts';
import {
  DEGREE,
  ERROR_COINS,
  FLOOD_BOUND,
  FLOOD_WORDS,
  MAX_LATTICE_PARTIES,
  maskBound,
  P,
  PRIMES,
  SCALE,
} from './parameters.ts';
import { loadRings } from './ring.ts';
import { bucketModuli } from './stock.ts';

/** β: before flooding, no coefficient of a product's noise is larger, whatever anyone drew. */
function noiseBound(parties) {
  return 11n * BigInt(parties * parties * DEGREE) * P;
}

const seeded = (label) => new Rng(hash('lattice test', label));
const centred = (x, m) => (2n * x > m ? x - m : x);
const largest = (numbers) => numbers.map(abs).toSorted((a, b) => (a < b ? 1 : -1))[0];
const deviation = (row) => Math.sqrt(row.reduce((total, x) => total + x * x, 0) / row.length);

const rings = await loadRings();

/** The coefficients of an element, which must be small, modulo Δ. */
function coefficients(element) {
  const { spare } = rings;
  const copy = spare.addScaled(spare.zero(), 1n, spare.within(element));
  return spare.toIntegers(spare.inverse(copy)).map((x) => centred(x, SCALE));
}

describe('the parameters', () => {
  test('give 128-bit security by the Homomorphic Encryption Standard', () => {
    // Albrecht et al. (2018), table 1: the most bits of Q for a ternary secret, by degree.
    const limits = { 1024: 27, 2048: 54, 4096: 109, 8192: 218, 16384: 438, 32768: 881 };
    expect(bitLength(productOf(PRIMES))).toBeLessThanOrEqual(limits[DEGREE]);
    expect(Math.sqrt(ERROR_COINS / 2)).toBeGreaterThanOrEqual(8 / Math.sqrt(2 * Math.PI));
  });

  test('use the largest primes that suit the transform', () => {
    const small = primesBelow(2 ** 16);
    const candidates = times(400, (i) => 2 ** 31 + 1 - 2 * DEGREE * (i + 1));
    expect(PRIMES).toEqual(candidates.filter((p) => small.every((q) => p % q !== 0)).slice(0, 27));
  });

  test.each([2, 3, 16, 64, 1023, MAX_LATTICE_PARTIES])('hide and decrypt for %i', (parties) => {
    const n = BigInt(parties);
    expect(FLOOD_BOUND).toBeGreaterThan(twoTo(80) * BigInt(DEGREE) * noiseBound(parties));
    expect(n * FLOOD_BOUND + noiseBound(parties)).toBeLessThan(SCALE / 4n);
    const product = (n * largest(bucketModuli(parties))) ** 2n;
    expect(maskBound(parties)).toBeGreaterThanOrEqual(twoTo(80) * product);
    expect(product + n * maskBound(parties)).toBeLessThan(P);
  });
});

describe('the noise', () => {
  const noise = noiseFrom(seeded('noise'));

  test('of a secret is uniform over −1, 0 and 1, and fresh', () => {
    const row = noise.ternary();
    const counts = [-1, 0, 1].map((value) => row.filter((x) => x === value).length);
    for (const count of counts) expect(count / DEGREE).toBeCloseTo(1 / 3, 1.7);
    expect(counts[0] + counts[1] + counts[2]).toBe(DEGREE);
    expect(noise.ternary().join()).not.toBe(row.join());
  });

  test('of an error is centred, with a deviation of 3.24, and fresh', () => {
    const row = noise.error();
    expect(row.reduce((total, x) => total + x) / DEGREE).toBeCloseTo(0, 1);
    expect(deviation(row)).toBeCloseTo(3.24, 1);
    expect(noise.error().join()).not.toBe(row.join());
  });

  test('of a public element covers its whole range', () => {
    const row = rowBelow(seeded('uniform'), PRIMES[26]);
    expect(row.every((x) => x < PRIMES[26])).toBe(true);
    expect(flawInMasks([...row.subarray(-200)].map(BigInt), BigInt(PRIMES[26]))).toBeUndefined();
  });
});

describe('what a party publishes', () => {
  /** Draws as usual, and keeps what it drew. */
  function watched(label) {
    const real = noiseFrom(seeded(label));
    const drawn = { ternary: [], error: [] };
    const keep = (kind) => () => drawn[kind][drawn[kind].push(real[kind]()) - 1].slice();
    const noise = { ...real, ternary: keep('ternary'), error: keep('error') };
    return { drawn, share: new LatticeShare(rings, noise) };
  }
  const constant = (value) => rings.whole.fromSmall(new Int32Array(DEGREE).fill(value));
  const text = (element) => coefficients(element).join();

  test('an encryption is the secret times c, plus a fresh error', () => {
    const { drawn, share } = watched('encrypt');
    expect(text(share.encrypt(constant(0)))).toBe(drawn.error[0].join());
    expect(text(share.encrypt(constant(100), rings.plain.zero()))).toBe(
      drawn.error[1].map((e, i) => e + 100 * drawn.ternary[0][i]).join(),
    );
  });

  test('a product is hidden by a fresh encryption of zero', () => {
    const { drawn, share } = watched('multiply');
    const key = { c: constant(100), d: constant(0) };
    for (const round of [0, 1]) {
      const { c } = share.multiply(key, key, rings.plain.zero(), rings.plain.zero());
      expect(text(c)).toBe(
        drawn.error[round].map((v, i) => v + 100 * drawn.ternary[round + 1][i]).join(),
      );
    }
  });

  test('a decryption is flooded afresh, over the whole range', () => {
    const { share } = watched('decrypt');
    const floods = times(2, () => coefficients(share.decrypt({ c: constant(0), d: constant(0) })));
    const some = floods.flatMap((flood) => [...flood.slice(0, 50), ...flood.slice(-50)]);
    const shifted = some.map((x) => x + twoTo(479));
    expect(flawInMasks(shifted, twoTo(480))).toBeUndefined();
  });
});

describe('1,024 parties who all draw the worst', () => {
  const n = BigInt(MAX_LATTICE_PARTIES);
  const floodOf = (value) =>
    times(FLOOD_WORDS, (l) =>
      new Uint32Array(DEGREE).fill(Number(((value + FLOOD_BOUND) >> BigInt(32 * l)) % twoTo(32))),
    );

  test.each([
    [1, FLOOD_BOUND - 1n],
    [-1, -FLOOD_BOUND],
  ])('stay within the noise bound, and decrypt rightly (sign %i)', (sign, worstFlood) => {
    const { whole, plain } = rings;
    const rng = seeded('worst');
    // The signs make y·e, u·e′ and −s·v all pull one way in the last coefficient.
    const [ternaries, errors] = [[-1, 1], times(3, () => sign * ERROR_COINS)];
    let flood = 0n;
    const share = new LatticeShare(rings, {
      ternary: () => new Int32Array(DEGREE).fill(ternaries.shift()),
      error: () => new Int32Array(DEGREE).fill(errors.shift()),
      flood: () => floodOf(flood),
    });
    const sum = (term) => whole.addScaled(whole.zero(), n, term);
    const encrypt = (m) => {
      const c = whole.uniform(rng);
      return { c, d: sum(share.encrypt(c, m)) };
    };
    const [x, z] = [plain.uniform(rng), plain.uniform(rng)];
    const y = plain.forward(plain.fromIntegers(times(DEGREE, () => P / 2n - (P >> 40n))));
    const { c, d } = share.multiply(encrypt(), encrypt(x), y, z);
    const decrypt = () => sum(share.decrypt({ c: sum(c), d }));

    const noise = largest(coefficients(decrypt()));
    expect(noise).toBeLessThan(noiseBound(MAX_LATTICE_PARTIES));
    expect(noise).toBeGreaterThan((noiseBound(MAX_LATTICE_PARTIES) * 9n) / 10n);

    flood = worstFlood;
    const [xs, ys, zs] = [x, y, z].map((slots) => plain.toIntegers(slots));
    const wrong = removeNoise(rings, decrypt()).findIndex(
      (slot, i) => slot !== mod(n * xs[i] * n * ys[i] + n * zs[i], P),
    );
    expect(wrong).toBe(-1);
  });
});
