import { describe, expect, test } from 'vitest';
import { hash } from '../../codec/hash.ts';
import { times } from '../../codec/lists.ts';
import { flawInMasks } from '../../testing/masks.ts';
import { Fingerprints, weighFactors, weighSums, weighWords } from './fingerprints.ts';

const PRIME = 2147352577;
const LENGTH = 100;
const ZEROS = [{ modulus: 2n, values: times(LENGTH, () => 0n) }];

const wordsOf = (values) => ({ moduli: [PRIME], values: Uint32Array.from(values) });

/** Each weighs a round of a lone holder whose terms are wrong by `errors`. */
const KINDS = {
  sums: (head, errors) => weighSums(head, 1, ZEROS)([errors.map(BigInt)]),
  words: (head, errors) => weighWords(head, 1, wordsOf(errors.map(() => 0)))(wordsOf(errors)),
  factors: (head, errors) => weighFactors(head, 1, ZEROS)(1, errors.map(BigInt), new Map()),
};

/** The weights that one place gets in the round that ends with `head`. */
function weightsAt(kind, head, place) {
  const prints = new Fingerprints();
  const errors = times(LENGTH, (i) => Number(i === place));
  prints.add(KINDS[kind](hash('head', head), errors));
  return prints.vectors().at(-1).values;
}

describe.each(Object.keys(KINDS))('the weights of %s', (kind) => {
  test('differ from place to place, so errors do not cancel', () => {
    expect(new Set(times(LENGTH, (place) => weightsAt(kind, 0, place).join())).size).toBe(LENGTH);
  });

  test("depend on the hub's answer, so it cannot fit an error to them", () => {
    expect(weightsAt(kind, 1, 0)).not.toEqual(weightsAt(kind, 2, 0));
  });
});

test.each(['sums', 'words'])('a weight of %s has 160 bits', (kind) => {
  const joined = (parts) => parts.reduce((whole, part) => (whole << 16n) + part, 0n);
  const weights = times(LENGTH, (place) => joined(weightsAt(kind, 0, place)));
  expect(flawInMasks(weights, 2n ** 160n)).toBeUndefined();
});

test('the largest words cancel exactly among 1,024 holders', () => {
  const words = (value) => wordsOf(Array(4096).fill(value));
  const printsOf = (term) => {
    const prints = new Fingerprints();
    prints.add(weighWords(hash('head'), 1024, words(PRIME - 1023))(words(term)));
    return prints.vectors()[1].values;
  };
  const [many, one] = [printsOf(PRIME - 1), printsOf(0)];
  expect(one).not.toContain(0n);
  expect(many.map((print, f) => (1023n * print + one[f]) % BigInt(PRIME))).toEqual(
    times(10, () => 0n),
  );
});
