import { expect, test } from 'vitest';
import { expectationOf, inTurns } from './luck.ts';

const [MEAN, BATCH] = [3607, 384];

/** 1.5 s fixed, and half a second for each batch, the winner's included. */
function ceremony(batches, limit = Infinity) {
  const length = Math.min(batches, Math.ceil(limit / BATCH));
  const marks = Array.from({ length }, (_, i) => ({
    candidates: (i + 1) * BATCH,
    seconds: 0.2 + (i + 1) / 2,
    bytes: (i + 1) * BATCH * 1000,
  }));
  const whole = { seconds: 1.5 + batches / 2, bytes: batches * BATCH * 1000 };
  return length < batches ? { marks } : { marks, whole };
}

test.each([[[2]], [[1, 3]], [[40, 25]]])('the expectation is the same after %j batches', (luck) => {
  let expected = 0;
  for (let winner = 1; winner < 40 * MEAN; winner++) {
    const chance = (1 - 1 / MEAN) ** (winner - 1) / MEAN;
    expected += chance * (1.5 + Math.ceil(winner / BATCH) / 2);
  }
  const trials = [...luck.map((batches) => ceremony(batches)), ceremony(9, 1000)];
  const found = expectationOf(trials, MEAN);
  expect(found.expectedSeconds).toBeCloseTo(expected, 6);
  expect(found.fixedSeconds).toBeCloseTo(1.5, 6);
  expect(found.seconds19In20).toBeCloseTo(1.5 + 29 / 2, 6);
});

test('a long search is stopped once the candidates are enough', async () => {
  const luck = [3, 100];
  const run = async (limit) => ceremony(luck.shift(), limit);
  const [trials] = await inTurns([{ label: 'Case', meanCandidates: MEAN, searches: 1, run }]);
  expect(trials.map(({ marks }) => marks.length)).toEqual([3, 7]);
});
