import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as z from 'zod/mini';
import {
  bigintToBytes,
  bytesToBigint,
  equalBytes,
  fromBase64url,
  fromHex,
  toBase64url,
  toHex,
} from './bytes.ts';
import { explain, KeymootError } from './error.ts';
import { digest, expand, hash } from './hash.ts';
import { at, chunks } from './lists.ts';
import { packResidues, unpackResidues } from './residues.ts';
import { isPlainText, listed, plural, toPlainText } from './text.ts';
import { decodeMessage, encodeMessage, MAX_MESSAGE_BYTES } from './wire.ts';

fc.configureGlobal({ seed: 1 });

describe('bytes', () => {
  test('hex, base64url and numbers agree with plain references', () => {
    fc.assert(
      fc.property(fc.uint8Array(), (whole) => {
        const bytes = whole.subarray(1);
        const hex = [...bytes].map((byte) => byte.toString(16).padStart(2, '0')).join('');
        const number = bytes.reduce((n, byte) => n * 256n + BigInt(byte), 0n);
        expect(toHex(bytes)).toBe(hex);
        expect(fromHex(hex)).toEqual(bytes);
        expect(toBase64url(bytes)).toBe(Buffer.from(bytes).toString('base64url'));
        expect(fromBase64url(toBase64url(bytes))).toEqual(bytes);
        expect(bytesToBigint(bytes)).toBe(number);
        expect(bytesToBigint(bigintToBytes(number))).toBe(number);
      }),
    );
  });

  test.each(['Zg==', 'Zh', 'Z', 'a+b/', 'Zg '])('%j is not canonical base64url', (text) => {
    expect(fromBase64url(text)).toBeUndefined();
  });

  test('a prefix is not equal', () => {
    expect(equalBytes(Uint8Array.of(1), Uint8Array.of(1, 0))).toBe(false);
    expect(equalBytes(Uint8Array.of(1), Uint8Array.of(1))).toBe(true);
  });
});

describe('hashing', () => {
  test('is SHA-256 or SHAKE256 of typed, length-prefixed parts', () => {
    const encoded = Buffer.from(
      'l\0\0\0\x05s\0\0\0\x09keymoot/db\0\0\0\x01\x07+\0\0\0\x02\x01\x02-\0\0\0\x01\x03l\0\0\0\x01s\0\0\0\x01a',
      'latin1',
    );
    const parts = [Uint8Array.of(7), 258, -3n, ['a']];
    expect(toHex(hash('d', ...parts))).toBe(createHash('sha256').update(encoded).digest('hex'));
    expect(toHex(expand(70, 'd', ...parts))).toBe(
      createHash('shake256', { outputLength: 70 }).update(encoded).digest('hex'),
    );
  });

  test('tells apart parts that would run together', () => {
    const inputs = [
      ['ab', 'c'],
      ['a', 'bc'],
      ['abc'],
      [['ab'], 'c'],
      [['ab', 'c']],
      ['a'],
      [97],
      [-97],
      [Uint8Array.of(97)],
      [],
      [[]],
      [''],
      [0],
    ];
    const hashes = [...inputs.map((parts) => hash('d', ...parts)), hash('da'), hash('e', 'a')];
    expect(new Set(hashes.map(toHex)).size).toBe(hashes.length);
  });

  test('digest gives the FIPS 180 answer for "abc"', async () => {
    expect(toHex(await digest(Buffer.from('abc')))).toBe(
      'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad',
    );
  });
});

describe('residues', () => {
  const vector = fc
    .bigInt(1n, 2n ** 70n)
    .chain((modulus) =>
      fc.record({ modulus: fc.constant(modulus), values: fc.array(fc.bigInt(0n, modulus - 1n)) }),
    );

  test('come back as they were, in a length that does not depend on them', () => {
    fc.assert(
      fc.property(fc.array(vector), (vectors) => {
        const zeros = vectors.map(({ modulus, values }) => ({
          modulus,
          values: values.map(() => 0n),
        }));
        const bytes = packResidues(vectors);
        expect(unpackResidues(bytes, zeros)).toEqual(vectors.map(({ values }) => values));
        expect(bytes.length).toBe(packResidues(zeros).length);
      }),
    );
  });

  test('are refused when short, long or out of range', () => {
    const like = [{ modulus: 257n, values: [0n] }];
    expect(() => unpackResidues(Uint8Array.of(1), like)).toThrow('wrong length');
    expect(() => unpackResidues(Uint8Array.of(0, 0, 0), like)).toThrow('wrong length');
    expect(() => unpackResidues(Uint8Array.of(1, 1), like)).toThrow('out of range');
    expect(() => packResidues([{ modulus: 5n, values: [5n] }])).toThrow(RangeError);
    expect(() => packResidues([{ modulus: 5n, values: [-1n] }])).toThrow(RangeError);
  });
});

describe('messages', () => {
  const read = (bytes) => decodeMessage(z.unknown(), bytes);

  test('of every MessagePack type and width come back', () => {
    const sizes = [0, 20, 200, 300, 70_000];
    const message = {
      integers: [0, 7, 8, 15, 16, 31, 32, 52].flatMap((bits) => [2 ** bits, -(2 ** bits) - 1]),
      others: [0.5, true, false, null, [], {}],
      texts: sizes.map((size) => 'é'.repeat(size / 2)),
      bytes: sizes.map((size) => new Uint8Array(size).fill(0xdc)),
      map: Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`k${i}`, i])),
      list: new Array(4096).fill(1),
    };
    expect(read(encodeMessage(message))).toEqual(message);
  });

  test('are refused when cut short, padded, oversized or off the schema', () => {
    const bytes = encodeMessage({ a: [1, 'two', Uint8Array.of(3)] });
    for (let end = 0; end < bytes.length; end++)
      expect(read(bytes.subarray(0, end))).toBeUndefined();
    expect(read(Uint8Array.of(...bytes, 0))).toBeUndefined();
    expect(read(encodeMessage(new Uint8Array(MAX_MESSAGE_BYTES)))).toBeUndefined();
    expect(read(encodeMessage(new Date(0)))).toBeUndefined();
    expect(decodeMessage(z.string(), bytes)).toBeUndefined();
  });

  test('cannot take unbounded memory by nesting lists', () => {
    expect(read(Buffer.alloc(3 * 2 ** 20, Uint8Array.of(0xdc, 0x10, 0)))).toBeUndefined();
    expect(read(Buffer.concat([Buffer.alloc(20_000, 0x91), Uint8Array.of(0)]))).toBeUndefined();
    expect(read(encodeMessage(new Array(5).fill(new Array(4096).fill(0))))).toBeUndefined();
  });

  test('never throw on noise', () => {
    fc.assert(
      fc.property(fc.uint8Array(), (bytes) => decodeMessage(z.never(), bytes) === undefined),
    );
  });
});

describe('words for people', () => {
  test("a refusal is shown, and a bug's message is not", () => {
    expect(explain(new KeymootError('No.'))).toBe('No.');
    expect(explain(Object.assign(new Error('No.'), { name: 'KeymootError' }))).toBe('No.');
    expect(explain(new SyntaxError('Cannot convert 31337'))).not.toContain('31337');
    expect(explain('31337')).not.toContain('31337');
  });

  test.each(['\n', '\x1b', '\u202e', '\u200b', '\ud800'])('%j is not plain text', (mark) => {
    expect(isPlainText(`a${mark}b`)).toBe(false);
    expect(toPlainText(`a${mark}b`)).toBe('a\ufffdb');
  });

  test('ordinary names, counts and lists read well', () => {
    expect(isPlainText('Zoë 李 🙂')).toBe(true);
    expect([plural(1, 'file'), plural(1200, 'file')]).toEqual(['1 file', '1,200 files']);
    expect(listed(['a', 'b', 'c'])).toBe('a, b and c');
  });
});

test('lists keep a short last chunk and refuse a missing item', () => {
  expect(chunks([1, 2, 3], 2)).toEqual([[1, 2], [3]]);
  expect(() => at([1], 1)).toThrow(RangeError);
});
