import { createHash, createPublicKey, verify } from 'node:crypto';
import { expect, test } from 'vitest';
import { sampleJson } from '../testing/samples.ts';

// docs/reference/formats.md, followed with none of Keymoot's code.

function encode(value) {
  const item = (letter, length, content) => {
    const head = Buffer.alloc(5, letter);
    head.writeUInt32BE(length, 1);
    return Buffer.concat([head, content]);
  };
  const leaf = (letter, content) => item(letter, content.length, content);
  if (Array.isArray(value)) return item('l', value.length, Buffer.concat(value.map(encode)));
  if (Buffer.isBuffer(value)) return leaf('b', value);
  if (typeof value === 'string') return leaf('s', Buffer.from(value));
  const hex = BigInt(value).toString(16);
  return leaf('+', Buffer.from(hex.length % 2 ? `0${hex}` : hex, 'hex'));
}

const H = (domain, ...parts) =>
  createHash('sha256')
    .update(encode([`keymoot/${domain}`, ...parts]))
    .digest();
const bytes = (text) => Buffer.from(text, 'base64url');
const packed = (text) => BigInt(`0x${bytes(text).toString('hex')}`);

const key = sampleJson('public-key.json');
const n = packed(key.n);

function signers(message, signatures) {
  return key.holders.map(({ signingKey: x }, i) => {
    const publicKey = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
    return verify(null, message, publicKey, bytes(signatures[i]));
  });
}

test('the key id and the signed header are as documented', () => {
  const { epoch, threshold, holders, certificate } = key;
  const [F, gamma, G, S] = [key.F, key.gamma, key.G, key.S].map(BigInt);
  const sharing = H(
    'sharing',
    [bytes(key.ceremony), epoch, n, holders.length, threshold],
    [F, gamma, bytes(key.generatorSeed), G, S, key.commitments.map(BigInt)],
  );
  const body = H(
    'key body',
    [sharing, key.multiplier, key.colluders, bytes(key.transcript)],
    [certificate.squareRoots.map(packed), certificate.nthRoots.map(packed)],
  );
  const roster = holders.map(({ name, signingKey }) => [name, bytes(signingKey)]);
  const header = H('key header', n, roster, threshold, key.purpose, epoch, key.rehearsal, body);
  expect(signers(header, key.signatures)).toEqual([true, true, true]);
  expect(H('key id', n).subarray(0, 16)).toEqual(bytes(key.kid));
});

test('the transcript and its signatures are as documented', () => {
  const { attempt, chains, ready } = sampleJson('transcript.json');
  const heads = chains.map((chain, i) =>
    chain.reduce(
      (head, { ceremony, tag, digests }, s) =>
        H('message', bytes(ceremony), attempt, i + 1, s + 1, tag, head, digests.map(bytes)),
      Buffer.alloc(32),
    ),
  );
  const transcript = H('transcript', heads);
  expect(transcript).toEqual(bytes(key.transcript));
  expect(signers(H('ready', bytes(key.ceremony), transcript), ready)).toEqual([true, true, true]);
});

test("a request's hash is as documented", () => {
  const { kid, values } = sampleJson('list.json');
  const items = values.map(({ v, bound }) => [kid, BigInt(v), BigInt(bound)]);
  expect(H('request', items)).toEqual(bytes(sampleJson('list-part-1.json').request));
});
