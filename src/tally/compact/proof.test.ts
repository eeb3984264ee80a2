import { describe, expect, test, vi } from 'vitest';
import { fromHex, toHex } from '../../codec/bytes.ts';
import { hash } from '../../codec/hash.ts';
import { times } from '../../codec/lists.ts';
import { Identity } from '../../identity/signing.ts';
import { bitLength, modPow, twoTo } from '../../math/integers.ts';
import { N, seeded } from '../../testing/known-factors.ts';
import { testEngine } from '../../testing/parties.ts';
import { cellsOf, contextOf, makeEntry, packCiphertexts, signEntry } from '../entry.ts';
import { shapeOf } from '../entry-formats.ts';
import { judgeEntries } from '../judge.ts';
import { tallyId, withInvitees } from '../tally.ts';
import { EntryChallenges, PROJECTION_BOUND, RESPONSE_RANGE } from './challenges.ts';
import { GROUP_ORDER } from './curve.ts';
import { decodeProof, encodeProof } from './encoding.ts';
import { proveCompactly } from './prove.ts';
import { compactShape } from './shape.ts';
import { verifyCompact } from './verify.ts';

const engine = await testEngine();
const work = { engine };
const key = { n: N, roster: [], threshold: 2, purpose: 'tallies' };
const columns = [{ name: 'pay', low: -5n, high: 10n ** 23n, places: 0 }];
const rules = { title: 'T', minimum: 3, strict: false };
const definition = { kind: 'sum', ...rules, columns, groups: ['x', 'y'], maxRows: 3 };
const tallyWith = (nonce) =>
  withInvitees({ key, definition, entryFormat: 2, nonce: new Uint8Array(16).fill(nonce) }, []);
const tally = tallyWith(0);
const shape = compactShape(key, definition);
const signer = new Identity(hash('test author'));
const figures = (value, count = 1) => ({
  rows: times(count, () => ({ group: 1, values: [value] })),
});
const enter = (contribution) =>
  makeEntry(work, tally, () => ({ signer, name: 'Ada', sequence: 1 }), contribution);
const accepted = async (entries, against = tally) =>
  (await judgeEntries(work, against, entries)).map(({ flaw }) => !flaw);

const good = await enter(figures(7n));
const ciphertexts = cellsOf(key, shape, good);
const proof = decodeProof(key, shape, good.proofs);
/** Signed afresh, so that only the proof stands in its way. */
const altered = (heading, cells, by = signer) =>
  signEntry(key, { ...good, ...heading }, { ciphertexts, proofs: good.proofs, ...cells }, by);

test('the least and the most are accepted', async () => {
  const entries = [await enter(figures(-5n)), await enter(figures(10n ** 23n, 3)), await altered()];
  expect(await accepted(entries)).toEqual([true, true, true]);
});

test('a proof holds for no other tally, author, heading or ciphertexts', async () => {
  const [thief, other] = [new Identity(hash('thief')), tallyWith(1)];
  const disguised = ciphertexts.map((c) => (c * modPow(2n, N, N * N)) % (N * N));
  const moved = await Promise.all([
    altered({ author: thief.publicKey }, {}, thief),
    altered({ name: 'Bea' }),
    altered({ sequence: 2 }),
    altered({ salt: hash('salt') }),
    altered({}, { ciphertexts: disguised }),
    altered({}, { ciphertexts: ciphertexts.toReversed() }),
    altered({}, { ciphertexts: ciphertexts.slice(1) }),
  ]);
  expect(await accepted(moved)).toEqual(moved.map(() => false));
  expect(await accepted([await altered({ tally: tallyId(other) })], other)).toEqual([false]);
});

test.each([
  [2, undefined],
  [1, hash('salt')],
])('a tally of format %i refuses the heading of the other', async (entryFormat, salt) => {
  const columns = [{ name: 'pay', low: 0n, high: 1n, places: 0 }];
  const small = { ...tally, entryFormat, definition: { ...definition, columns, maxRows: 1 } };
  const own = shapeOf(small);
  const heading = { ...good, tally: tallyId(small), salt };
  const bind = (cells) => contextOf(heading, packCiphertexts(key, cells));
  const proved = await own.system.prove(work, key, own, own.fill(figures(1n)), bind);
  const [{ flaw }] = await judgeEntries(work, small, [
    await signEntry(key, heading, proved, signer),
  ]);
  expect(flaw).toBe('was made for another tally');
});

test.each([`01${'00'.repeat(31)}`, `01${'00'.repeat(30)}80`, `ee${'ff'.repeat(30)}7f`])(
  'the key %s, for which anyone can sign, is no author',
  async (hex) => {
    const signature = fromHex(`01${'00'.repeat(63)}`);
    const anyone = {
      signer: { publicKey: fromHex(hex), sign: () => signature },
      name: 'A',
      sequence: 1,
    };
    const entry = await makeEntry(work, tally, () => anyone, figures(7n));
    expect((await judgeEntries(work, tally, [entry]))[0].flaw).toMatch(
      /not what its author signed/,
    );
  },
);

test('the same figures again have nothing in common with the first', async () => {
  const again = await enter(figures(7n));
  const parts = (entry) =>
    [
      entry.salt,
      ...cellsOf(key, shape, entry),
      ...Object.values(decodeProof(key, shape, entry.proofs)),
    ].map(String);
  expect(parts(again).filter((part) => parts(good).includes(part))).toEqual([]);
});

test('the clock is read only once the values are ready', async () => {
  const authorNow = vi.fn();
  await expect(makeEntry(work, tally, authorNow, figures(-6n))).rejects.toThrow(/must be from/);
  expect(authorNow).not.toHaveBeenCalled();
});

test('a proof has one encoding, and no bit of it is spare', async () => {
  const { length } = good.proofs;
  const flipped = (i) => good.proofs.with(i, good.proofs[i] ^ (1 << (i % 8)));
  // Every part of the proof, and one byte in each of several v and z.
  const places = [...times(9, (i) => 32 * i + 7), ...times(12, (i) => length - 1 - 223 * i)];
  const unreduced = Uint8Array.from(good.proofs);
  unreduced.set(encodeProof(key, { ...proof, rho: 0n }).fill(255, 224, 256));
  const spoiled = [
    ...places.map(flipped),
    unreduced,
    encodeProof(key, { ...proof, z: proof.z.slice(1) }),
    encodeProof(key, { ...proof, z: [...proof.z, proof.z[0]] }),
    new Uint8Array(),
  ];
  const entries = await Promise.all(spoiled.map((proofs) => altered({}, { proofs })));
  expect(await accepted([...entries, good])).toEqual([...entries.map(() => false), true]);
});

test.each([
  ['s', 192, N],
  ['rho', 224, GROUP_ORDER],
  ['tau', 256, GROUP_ORDER],
])('%s plus its modulus is not read', (name, offset, modulus) => {
  const bytes = encodeProof(key, { ...proof, [name]: 1n });
  expect(decodeProof(key, shape, bytes)[name]).toBe(1n);
  bytes.set(Buffer.from((modulus + 1n).toString(16).padStart(64, '0'), 'hex'), offset);
  expect(decodeProof(key, shape, bytes)).toBeUndefined();
});

describe('the prover', () => {
  const w = shape.fill(figures(7n));
  const bind = async (cells) => hash('test context', cells);

  test.each([
    ['u', PROJECTION_BOUND],
    ['a', RESPONSE_RANGE[1]],
  ])('starts again, with new ciphertexts, when %s would not hide a value', async (_, bound) => {
    for (const extreme of [0n, bound - 1n]) {
      const rng = seeded('restart');
      const draw = rng.manyBelow.bind(rng);
      const pending = [extreme];
      rng.manyBelow = (below, count) =>
        below === bound && pending.pop() !== undefined
          ? times(count, () => extreme)
          : draw(below, count);
      const binding = vi.fn(bind);
      const proved = await proveCompactly(work, key, shape, w, binding, rng);
      const [[dropped], [kept]] = binding.mock.calls;
      expect([kept, dropped.filter((c) => kept.includes(c))]).toEqual([proved.ciphertexts, []]);
      const entry = { ...proved, context: await bind(kept) };
      expect(await verifyCompact(engine, key, shape, [entry])).toEqual([true]);
    }
  });

  test('masks with numbers of full length', async () => {
    const { v, z } = (await proveCompactly(work, key, shape, w, bind, seeded('masks'))).proof;
    const lengths = (values) => values.map(bitLength);
    expect(lengths(v)).toEqual(expect.arrayContaining([124, 123, 122]));
    expect(lengths(z)).toEqual(expect.arrayContaining([251, 250, 249]));
  });

  // A proof with a blinder left out still verifies, so only this would notice.
  test('uses every draw as it did when the proof was pinned', async () => {
    const proved = await proveCompactly(work, key, shape, w, bind, seeded('pinned'));
    expect(
      toHex(hash('pin', proved.ciphertexts, encodeProof(key, proved.proof))),
    ).toMatchInlineSnapshot(`"1d31fc6371488712f720930a5429240f53deb14c603e9e52abb17072f6b07959"`);
  });

  test('proves nothing false', () =>
    expect(proveCompactly(work, key, shape, w.with(0, 2n), bind, seeded('false'))).rejects.toThrow(
      'A claim is false.',
    ));
});

test('the challenges are pinned, and e covers each of its parts', () => {
  const challenges = new EntryChallenges(key, shape, hash('context'), hash('C'));
  const parts = { v: [1n, twoTo(123)], B: hash('B'), T0: hash('T0'), T1: hash('T1'), A: 5n };
  const changes = { v: [2n, twoTo(123)], B: parts.T0, T0: parts.T1, T1: parts.B, A: 6n };
  const all = Object.entries(changes).map(([name, x]) => challenges.last({ ...parts, [name]: x }));
  expect(new Set([...all, challenges.last(parts)]).size).toBe(6);
  const ones = shape.limits.map(() => 1n);
  expect([
    challenges.last(parts),
    challenges.betas[0],
    challenges.project(ones).slice(0, 8).join(),
    challenges.foldClaims(ones, 3n),
  ]).toMatchInlineSnapshot(`
    [
      133579847235696826839974154383996201287n,
      121087401883311692282469843790036872169n,
      "12,4,7,9,9,9,7,7",
      5222188485654415658756743928928984105126599475323578196285536315073480475905n,
    ]
  `);
});
