import { describe, expect, test } from 'vitest';
import { hash } from '../../codec/hash.ts';
import { times } from '../../codec/lists.ts';
import { flawInMasks } from '../../testing/masks.ts';
import { Fingerprints, weighFactors, weighSums } from './fingerprints.ts';

const LENGTH = 100;
const ZEROS = [{ modulus: 2n, values: times(LENGTH, () => 0n) }];

/** Each weighs a round of a lone holder whose terms are wrong by `errors`. */
const KINDS = {
  sums: (head, errors) => weighSums(head, 1, ZEROS)([errors.map(BigInt)]),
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

test('a weight of sums has 160 bits', () => {
  const weights = times(LENGTH, (place) => weightsAt('sums', 0, place)).flat();
  expect(flawInMasks(weights, 2n ** 160n)).toBeUndefined();
});
