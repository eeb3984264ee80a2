// The Python verifier's arithmetic against Keymoot's own, on many more cases than records could hold.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ristretto255, ristretto255_hasher } from '@noble/curves/ed25519.js';
import { afterAll, expect, test } from 'vitest';
import { toHex } from '../src/codec/bytes.ts';
import { expand, hash } from '../src/codec/hash.ts';
import { times } from '../src/codec/lists.ts';
import { resultOf } from '../src/tally/stages.ts';
import { bandingFor } from '../src/tally/weights.ts';
import { python } from '../src/testing/python.ts';

const folder = mkdtempSync(join(tmpdir(), 'keymoot-cases-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('decodes and derives elements as @noble/curves does', async () => {
  const affine = ({ ep }) => `${ep.toAffine().x} ${ep.toAffine().y}`;
  function decoded(bytes) {
    try {
      return affine(ristretto255.Point.fromBytes(bytes));
    } catch {
      return 'refused';
    }
  }
  const p = 2n ** 255n - 19n;
  const little = (x) => Buffer.from(x.toString(16).padStart(64, '0'), 'hex').reverse();
  const seeds = [
    new Uint8Array(64),
    new Uint8Array(64).fill(255),
    ...times(30, (i) => expand(64, 'seed', i)),
  ];
  const points = seeds.map((seed) => ristretto255_hasher.deriveToCurve(seed));
  const encodings = [
    ...points.map((point) => point.toBytes()),
    ...[0n, p - 20n, 2n ** 255n].flatMap((from) => times(40, (i) => little(from + BigInt(i)))),
    ...times(100, (i) => hash('encoding', i)),
  ];
  const script = `
import sys
from record_checks.ristretto import derived, element
from verify_transcript import P, Refused
for data in map(bytes.fromhex, sys.argv[1:]):
    try:
        x, y, z, _ = derived(data) if len(data) == 64 else element(data)
        print(x * pow(z, -1, P) % P, y * pow(z, -1, P) % P)
    except Refused:
        print("refused")`;
  const { output } = await python('-c', script, ...[...seeds, ...encodings].map(toHex));
  expect(output.trim().split('\n')).toEqual([...points.map(affine), ...encodings.map(decoded)]);
});

/** What a Python expression gives for each `case`, which comes as JSON. */
async function evaluated(imports, expression, cases) {
  const path = join(folder, 'cases.json');
  const text = JSON.stringify(cases, (_, x) => (typeof x === 'bigint' ? String(x) : x));
  writeFileSync(path, text);
  const script = `
import json, sys
from record_checks.definitions import read_definition
${imports}
print(json.dumps([${expression} for case in json.load(open(sys.argv[1]))]))`;
  return JSON.parse((await python('-c', script, path)).output);
}

/** The same numbers below `bound` in every run. */
const drawn = (count, bound, ...seed) => [...expand(count, 'drawn', ...seed)].map((x) => x % bound);

test('puts weights in bands as Keymoot does', async () => {
  const cases = times(300, (i) => [1001, ...drawn(4 + (i % 20), 9, i).map((x) => 1 + x * x)]);
  const bands = await evaluated(
    'from record_checks.weights import counted_weights',
    'counted_weights(case, 3, True)[1]',
    cases,
  );
  expect(bands).toEqual(cases.map((weights) => bandingFor(weights, 3).bands));
});

test('finds the places, winners and ties that Keymoot does', async () => {
  const rules = { kind: 'election', title: 'T', minimum: 3, strict: false };
  const options = (names) => [...names].map((name) => ({ name }));
  const cases = times(200, (i) => {
    const seats = 1 + (i % 3);
    const questions = [
      { type: 'rank', title: 'Rank', options: options('abcde'), seats },
      { type: 'score', title: 'Score', options: options('abcd'), seats, most: 5 },
    ];
    return [{ ...rules, questions }, drawn(26, 6, i).map(BigInt)];
  });
  const found = await evaluated(
    'from record_checks.vote_results import election_result',
    'election_result(read_definition(case[0], 2), map(int, case[1]), 11, [], [])["questions"]',
    cases,
  );
  const expected = cases.map(([definition, slots]) => {
    const list = { tally: { definition }, entries: times(3, () => ({})), turnout: { votes: 11 } };
    return resultOf(list, [{ count: 3, slots }]).questions;
  });
  expect(found).toEqual(expected);
});

test("works out a study's statistics as Keymoot does", async () => {
  const definition = {
    kind: 'study',
    maxRows: 3,
    headCount: 'People',
    gaps: [{ column: 'pay', dimension: 'Site', of: 'x', against: 'y' }],
    title: 'T',
    minimum: 5,
    minimumPeople: 5,
    strict: false,
    columns: [
      { name: 'pay', low: -3n, high: 4n, places: 2, deviation: true, bands: [0n] },
      { name: 'net', low: -1n, high: 1n, places: 0 },
    ],
    dimensions: ['Job', 'Site', 'Age'].map((name) => ({ name, values: ['x', 'y'] })),
    ratios: [{ name: 'share', of: 'pay', to: 'net' }],
  };
  const sum = (numbers) => numbers.reduce((total, x) => total + x, 0);
  function slotsOf(people, ...seed) {
    const pay = drawn(people, 8, 'pay', ...seed);
    const [squares, below] = [sum(pay.map((x) => x * x)), pay.filter((x) => x < 3).length];
    return [people, sum(pay), squares, below, sum(drawn(people, 3, 'net', ...seed))].map(BigInt);
  }
  const cases = times(40, (i) =>
    drawn(8, 17, i).map((count, g) => ({
      count,
      ...(count >= 5 && { slots: slotsOf(count, i, g) }),
    })),
  );
  const found = await evaluated(
    'from record_checks.figure_results import study_result',
    `study_result(read_definition(case[0], 2), [one["count"] for one in case[1]],
      {g: [*map(int, one["slots"])] for g, one in enumerate(case[1]) if "slots" in one})`,
    cases.map((groups) => [definition, groups]),
  );
  const expected = cases.map((groups) => {
    const { cells, rollUps, gaps } = resultOf({ tally: { definition }, entries: [] }, groups);
    return { cells, rollUps, gaps };
  });
  expect(found).toEqual(expected);
});
