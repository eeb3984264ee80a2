import { createCipheriv } from 'node:crypto';
import { expect, test } from 'vitest';
import { toHex } from '../codec/bytes.ts';
import { times } from '../codec/lists.ts';
import { seeded } from '../testing/known-factors.ts';
import { flawInMasks } from '../testing/masks.ts';
import { Rng } from './rng.ts';

test('the zero seed gives the first ChaCha20 vector of RFC 8439', () => {
  expect(toHex(new Rng(new Uint8Array(32)).bytes(16))).toBe('76b8e0ada0f13d90405d6ae55386bd28');
});

test("the stream is OpenSSL's ChaCha20 with a new nonce every 8 KiB, however it is read", () => {
  const seed = Buffer.alloc(32, 7);
  const expected = times(3, (block) => {
    const iv = Buffer.alloc(16);
    iv[15] = block;
    return createCipheriv('chacha20', seed, iv).update(Buffer.alloc(8192)).toString('hex');
  });
  const rng = new Rng(seed);
  seed.fill(0);
  const read = [1, 8190, 0, 10_000, 6385].map((length) => toHex(rng.bytes(length)));
  expect(read.join('')).toBe(expected.join(''));
});

test('a fork depends on the seed and the label alone', () => {
  const used = seeded('a');
  const own = used.bytes(16);
  expect(used.fork('x').bytes(16)).toEqual(seeded('a').fork('x').bytes(16));
  const others = [
    seeded('a').fork('x'),
    used.fork('y'),
    seeded('b').fork('x'),
    new Rng(),
    new Rng(),
  ];
  expect(new Set([own, ...others.map((rng) => rng.bytes(16))].map(toHex)).size).toBe(6);
});

test.each([1, 2, 5, 129, 256, 257])('draws below %i are uniform', (bound) => {
  const counts = new Array(bound).fill(0);
  for (const value of seeded('uniform').manyBelow(BigInt(bound), 200 * bound))
    counts[Number(value)]++;
  expect(counts.length).toBe(bound);
  expect(Math.min(...counts)).toBeGreaterThan(140);
  expect(Math.max(...counts)).toBeLessThan(260);
});

test('large draws fill their range, and the judge of masks notices when they do not', () => {
  const bound = 3n ** 300n;
  const draws = seeded('large').manyBelow(bound, 64);
  expect(flawInMasks(draws, bound)).toBeUndefined();
  expect(
    flawInMasks(
      draws.map((x) => x / 2n),
      bound,
    ),
  ).toBe('not of full length');
  expect(
    flawInMasks(
      draws.map((x) => x & ~1n),
      bound,
    ),
  ).toBe('a bit never changes');
  expect(flawInMasks([...draws, draws[0]], bound)).toBe('repeated');
});

test('units are units, and a bad seed or bound is a bug', () => {
  const rng = seeded('units');
  expect(new Set(times(64, () => rng.unit(12n)))).toEqual(new Set([1n, 5n, 7n, 11n]));
  expect(() => rng.below(0n)).toThrow(RangeError);
  expect(() => new Rng(new Uint8Array(16))).toThrow(RangeError);
});

test('a second fork under one label is refused, since it would repeat the first', () => {
  const rng = seeded('a');
  rng.fork('x');
  expect(() => rng.fork('x')).toThrow('once');
});
