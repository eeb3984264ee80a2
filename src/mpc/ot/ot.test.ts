import { createCipheriv, createDecipheriv } from 'node:crypto';
import { ristretto255 } from '@noble/curves/ed25519.js';
import { describe, expect, test } from 'vitest';
import { bytesToBigint, toHex } from '../../codec/bytes.ts';
import { times } from '../../codec/lists.ts';
import { ExchangeKey } from '../../identity/sealing.ts';
import { crtModulus } from '../../math/primes.ts';
import { seeded } from '../../testing/known-factors.ts';
import { flawInMasks } from '../../testing/masks.ts';
import { meddle } from '../../testing/meddling.ts';
import {
  attemptSteps,
  failures,
  fulfilled,
  runAll,
  runSteps,
  seatParties,
} from '../../testing/parties.ts';
import { blocksToHash, hashBlocks, streamKey, xorStream } from './aes.ts';
import { BaseSender, chooseSeeds } from './base.ts';
import { bitAt, linkUp, OtReceiver, OtSender } from './extension.ts';
import { accept, residueOf } from './gilboa.ts';
import { TRANSFERS_PER_ROUND } from './ot.ts';
import { transpose } from './transpose.ts';

const BLOCK = 2n ** 128n;
const words = (label, count) => new Uint32Array(seeded(label).bytes(4 * count).buffer);
const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
const pieces = (array, size = 16) =>
  times(array.byteLength / size, (i) => bytesOf(array).subarray(size * i, size * (i + 1)));
const blocksOf = (array) => pieces(array).map(bytesToBigint);

test('the stream and the hash are AES, as OpenSSL computes them', async () => {
  const [seed, input] = [seeded('key').bytes(32), words('input', 20)];
  const counter = Buffer.from('00000000000000070000000000000000', 'hex');
  const stream = createCipheriv('aes-256-ctr', seed, counter).update(bytesOf(input));
  expect(bytesOf(await xorStream(await streamKey(seed), 7, input))).toEqual(stream);

  const blocks = blocksToHash(5);
  blocks.set(input);
  const permutation = createDecipheriv('aes-128-ecb', seed.subarray(0, 16), null);
  const image = permutation.setAutoPadding(false).update(bytesOf(input));
  const expected = image.map((byte, i) => byte ^ bytesOf(input)[i]);
  expect(bytesOf(await hashBlocks(seed, blocks))).toEqual(expected);
});

test('transposing moves every bit to its place', () => {
  const columns = times(128, (c) => words(`column ${c}`, 3));
  const blocks = transpose(columns);
  expect(times(96 * 128, (i) => bitAt(blocks, i))).toEqual(
    times(96 * 128, (i) => bitAt(columns[i % 128], i >> 7)),
  );
});

test.each([2, 3, 733, 8191])('a pad modulo %i uses all of its 128 bits', (prime) => {
  const pads = words('pads', 400).fill(2 ** 32 - 1, 0, 4);
  expect(times(100, (j) => BigInt(residueOf(pads, j, prime)))).toEqual(
    pieces(pads).map((pad) => bytesToBigint(Buffer.from(pad).reverse()) % BigInt(prime)),
  );
});

describe('base transfers', () => {
  const choices = times(128, (i) => i % 2);
  const sender = new BaseSender(seeded('sender'));
  const { reply, seeds } = chooseSeeds(seeded('receiver'), sender.offer, choices);
  const pairs = sender.seeds(reply);

  test('give the chosen seed of each pair, and all the seeds differ', () => {
    expect(seeds).toEqual(pairs.map((pair, i) => pair[choices[i]]));
    expect(flawInMasks(pairs.flat().map(bytesToBigint), 2n ** 256n)).toBeUndefined();
  });

  test('hide each choice behind a fresh point, and depend on both generators', () => {
    const { Point } = ristretto255;
    const a = Point.fromBytes(sender.offer);
    const bare = pieces(reply, 32).map((point, i) =>
      (choices[i] ? Point.fromBytes(point).subtract(a) : Point.fromBytes(point)).toHex(),
    );
    const other = chooseSeeds(seeded('another'), sender.offer, [0]).reply;
    expect(new Set([...bare, toHex(other)]).size).toBe(129);
    expect(new BaseSender(seeded('another')).offer).not.toEqual(sender.offer);
  });

  test.each([0, 255])('refuse the point that is all %i', (byte) => {
    const bad = new Uint8Array(32).fill(byte);
    expect(() => chooseSeeds(seeded('receiver'), bad, choices)).toThrow(/not a usable point/);
    expect(() => sender.seeds(reply.slice().fill(byte, 0, 32))).toThrow(/not a usable point/);
  });
});

test('the extension gives the chosen pad, and the other is unrelated to it', async () => {
  const [label, secret] = [seeded('label').bytes(32), words('secret', 4)];
  const keyOf = (c, side) => streamKey(seeded(`seed ${c} ${side}`).bytes(32));
  const keys = await Promise.all(times(128, (c) => Promise.all([keyOf(c, 0), keyOf(c, 1)])));
  const receiver = new OtReceiver(label, keys);
  const sender = new OtSender(
    label,
    secret,
    keys.map((pair, c) => pair[bitAt(secret, c)]),
  );
  const choices = words('choices', 2);
  const seen = [];
  for (const _ of [1, 2]) {
    const { request, pads } = await receiver.choose(choices);
    const both = (await sender.answer(request)).map(blocksOf);
    expect(blocksOf(pads)).toEqual(times(64, (j) => both[bitAt(choices, j)][j]));
    // Without the hash, the two pads would always differ by the sender's secret.
    seen.push(...both.flat(), ...both[0].map((pad, j) => pad ^ both[1][j]), ...blocksOf(request));
  }
  expect(flawInMasks(seen, BLOCK)).toBeUndefined();
});

test('each sender draws its own secret s', async () => {
  const table = seatParties({ parties: 2 });
  const running = await runAll(table, async (channel) => {
    await channel.secure(
      new Uint8Array(32),
      new ExchangeKey(seeded(`key ${channel.self}`).bytes(32)),
    );
    return (await linkUp(channel, seeded(`links ${channel.self}`)))[0];
  });
  const links = fulfilled(running);
  const secrets = [];
  for (const [{ receiver }, { sender }] of [links, links.toReversed()]) {
    // A bit flipped in column c of the request spoils the pad exactly if bit c of s is set.
    const { request, pads } = await receiver.choose(new Uint32Array(4));
    for (let c = 0; c < 128; c++) request[16 * c + (c >> 3)] ^= 1 << (c & 7);
    const [ours, theirs] = [pads, (await sender.answer(request))[0]].map(blocksOf);
    secrets.push(ours.map((pad, c) => Number(pad !== theirs[c])));
  }
  const [s, other] = secrets;
  for (const bits of [s, other, s.map((bit, c) => bit ^ other[c])]) {
    expect(Math.abs(bits.filter(Boolean).length - 64)).toBeLessThan(24);
  }
});

test('a correction out of range is refused whichever way the receiver chose', () => {
  for (const choice of [0, 1]) {
    const cells = { primes: Uint16Array.of(2), shares: new Int32Array(1) };
    expect(() =>
      accept(cells, Uint32Array.of(choice), words('pad', 4), Uint8Array.of(2, 0)),
    ).toThrow(/out of range/);
  }
});

describe('the multiplier', () => {
  const options = { parties: 2, multiplier: 'ot' };

  test('sends only fresh masks when every input is zero, over any number of rounds', async () => {
    const [prime, count] = [8191, Math.ceil(TRANSFERS_PER_ROUND / 13) + 4000];
    const zeros = times(count, () => 0n);
    const sent = await runSteps(options, async ({ channel, multiplier }) => {
      const bodies = { 'test: choose': [], 'test: correct': [], 'test: open': [] };
      meddle(channel, (tag, body) => {
        if (body.length > 0) bodies[tag].push(body.slice(0, 8000));
        return body;
      });
      const batch = { modulus: BigInt(prime), x: zeros, y: zeros };
      expect(await multiplier.mulOpen('test', [batch])).toEqual([zeros]);
      return bodies;
    });
    const all = (tag) => sent.flatMap((bodies) => bodies[tag]);
    expect(all('test: choose')).toHaveLength(4);
    expect(flawInMasks(all('test: choose').flatMap(blocksOf), BLOCK)).toBeUndefined();
    // 4,000 uniform draws from 8,191 values hit about 3,165 of them, give or take 21.
    for (const body of [...all('test: correct'), ...all('test: open')]) {
      expect(new Set(new Uint16Array(body.buffer)).size).toBeGreaterThan(3050);
    }
    expect(new Set(all('test: correct').map(toHex)).size).toBe(4);
  });

  test('names a party whose request is cut short', async () => {
    const results = await attemptSteps(options, ({ channel, multiplier }) => {
      if (channel.self === 2) meddle(channel, (_, body) => body.subarray(1));
      return multiplier.mulOpen('test', [{ modulus: crtModulus(2, 99n), x: [1n], y: [1n] }]);
    });
    expect(failures(results)[0].message).toMatch(/^Ben .* malformed "test: choose".* length/);
  });
});
