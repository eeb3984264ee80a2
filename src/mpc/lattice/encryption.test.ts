import { createCipheriv } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { hash } from '../../codec/hash.ts';
import { times } from '../../codec/lists.ts';
import { abs, bitLength, mod, twoTo } from '../../math/integers.ts';
import { primesBelow, productOf } from '../../math/primes.ts';
import { Rng } from '../../math/rng.ts';
import { flawInMasks } from '../../testing/masks.ts';
import { decryptionTerm, encryptionTerm, productTerm, removeNoise } from './encryption.ts';
import { addExpansion } from './expansion.ts';
import { drawError, drawLimbs, drawTernary, rowBelow } from './noise.ts';
import {
  bucketModuli,
  DEGREE,
  ERROR_COINS,
  FLOOD_WORDS,
  MAX_LATTICE_PARTIES,
  maskBound,
  PRIMES,
} from './parameters.ts';
import { loadRings } from './ring.ts';

const [P, SCALE] = [productOf(PRIMES.slice(0, 11)), productOf(PRIMES.slice(11))];
const FLOOD_BOUND = twoTo(32 * FLOOD_WORDS - 1);

/** Before flooding, no coefficient of an honest product's noise is larger, whatever anyone drew. */
function noiseBound(parties) {
  return 22n * BigInt(parties * parties * DEGREE) * P;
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
    expect(PRIMES).toEqual(candidates.filter((p) => small.every((q) => p % q !== 0)).slice(0, 28));
  });

  test.each([2, 3, 16, 64, 1023, MAX_LATTICE_PARTIES])('hide and decrypt for %i', (parties) => {
    const n = BigInt(parties);
    expect(FLOOD_BOUND).toBeGreaterThan(twoTo(80) * BigInt(DEGREE) * noiseBound(parties));
    expect(n * FLOOD_BOUND + noiseBound(parties)).toBeLessThan(SCALE / 4n);
    const product = (n * largest(bucketModuli(parties))) ** 2n;
    expect(maskBound(parties)).toBeGreaterThanOrEqual(twoTo(100) * product);
    expect(product + n * maskBound(parties)).toBeLessThan(P);
  });
});

describe('the noise', () => {
  const rng = seeded('noise');

  test('of a secret is uniform over −1, 0 and 1, and fresh', () => {
    const row = drawTernary(rng);
    const counts = [-1, 0, 1].map((value) => row.filter((x) => x === value).length);
    for (const count of counts) expect(count / DEGREE).toBeCloseTo(1 / 3, 1.7);
    expect(counts[0] + counts[1] + counts[2]).toBe(DEGREE);
    expect(drawTernary(rng).join()).not.toBe(row.join());
  });

  test('of an error is centred, with a deviation of 3.24, and fresh', () => {
    const row = drawError(rng);
    expect(row.reduce((total, x) => total + x) / DEGREE).toBeCloseTo(0, 1);
    expect(deviation(row)).toBeCloseTo(3.24, 1);
    expect(drawError(rng).join()).not.toBe(row.join());
  });

  test('of a public element covers its whole range', () => {
    const row = rowBelow(seeded('uniform'), PRIMES[26]);
    expect(row.every((x) => x < PRIMES[26])).toBe(true);
    expect(flawInMasks([...row.subarray(-200)].map(BigInt), BigInt(PRIMES[26]))).toBeUndefined();
  });
});

test('a veil is the AES-CTR stream of its row, without the words that are too large', async () => {
  const { whole } = rings;
  const key = seeded('veil').bytes(32);
  const veil = await addExpansion(whole.zero(), key, 1);
  const counter = Buffer.alloc(16);
  counter.writeUInt32BE(28 + 27, 4);
  const stream = createCipheriv('aes-256-ctr', key, counter).update(Buffer.alloc(8 * DEGREE));
  const words = times(2 * DEGREE, (i) => stream.readUInt32LE(4 * i) & 0x7fffffff);
  const row = words.filter((word) => word < PRIMES[27]).slice(0, DEGREE);
  expect(veil.values.subarray(27 * DEGREE).join()).toBe(row.join());
  expect((await addExpansion(veil, key, 1, -1)).values.every((x) => x === 0)).toBe(true);
});

test.each([70, 405, 512])('a mask or a flood of %i bits covers its whole range', (bits) => {
  const drawn = coefficients(rings.whole.fromCentred(drawLimbs(seeded('limbs'), bits), bits));
  const some = [...drawn.slice(0, 50), ...drawn.slice(-50)].map((x) => x + twoTo(bits - 1));
  expect(flawInMasks(some, twoTo(bits))).toBeUndefined();
});

test.each([
  [3, 69],
  [14, 404],
])('modulo %i primes, a response is read exactly, and refused at its bound', (primes, bits) => {
  const ring = rings.whole.slice(0, primes);
  const read = (values) => {
    const element = ring.forward(ring.fromIntegers(values.map((x) => mod(x, ring.modulus))));
    return ring.extendShort(element, rings.whole, 3n * twoTo(bits));
  };
  const honest = [2n * twoTo(bits) + 42n, -2n * twoTo(bits) - 42n, 0n, -1n];
  expect(coefficients(read(honest)).slice(0, 4)).toEqual(honest);
  for (const x of [3n * twoTo(bits), -3n * twoTo(bits), ring.modulus / 2n]) {
    expect(read([0n, x])).toBeUndefined();
  }
});

describe('1,024 parties who all draw the worst', () => {
  const n = BigInt(MAX_LATTICE_PARTIES);

  test.each([
    [1, FLOOD_BOUND - 1n],
    [-1, -FLOOD_BOUND],
  ])('stay within the noise bound, and decrypt rightly (sign %i)', (sign, worstFlood) => {
    const { whole, plain } = rings;
    const rng = seeded('worst');
    const all = (value) => whole.forward(whole.fromLimbs([], value));
    // The signs make b·e, u·e′ and −s·v all pull one way in the last coefficient.
    const [s, u, error] = [all(-1n), all(1n), () => all(BigInt(sign * ERROR_COINS))];
    const sum = (term) => whole.addScaled(whole.zero(), n, term);
    const [g, h] = [whole.uniform(rng), whole.uniform(rng)];
    const [x, z] = [plain.uniform(rng), plain.uniform(rng)];
    const y = plain.forward(plain.fromLimbs([], P / 2n - (P >> 40n)));
    const b = plain.extend(y, whole);
    const sums = {
      k: sum(encryptionTerm(rings, g, s, error())),
      d: sum(encryptionTerm(rings, h, s, error(), x)),
      c: sum(productTerm(rings, { g, h }, b, u, error())),
    };
    const decrypt = (flood) =>
      sum(decryptionTerm(rings, sums, { s, u, b, z, flood: all(flood) }, 2n));

    const noise = largest(coefficients(decrypt(0n)));
    expect(noise).toBeLessThan(noiseBound(MAX_LATTICE_PARTIES));
    expect(noise).toBeGreaterThan((noiseBound(MAX_LATTICE_PARTIES) * 9n) / 10n);

    const [xs, ys, zs] = [x, y, z].map((slots) => plain.toIntegers(slots));
    const wrong = removeNoise(rings, decrypt(worstFlood)).findIndex(
      (slot, i) => slot !== mod(2n * n * xs[i] * n * ys[i] + n * zs[i], P),
    );
    expect(wrong).toBe(-1);
  });
});
