import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sum, twoTo } from './integers.ts';
import { threeSquares } from './three-squares.ts';

const isSplit = (m) => {
  const roots = threeSquares(m);
  return roots.every((y) => y >= 0n) && sum(roots.map((y) => y * y)) === m;
};

test.each([
  ['the smallest', 1n],
  ['those on both sides of where plain search ends', twoTo(20) - 1999n],
])('%s numbers are split', (_, from) => {
  for (let m = from; m < from + 6000n; m += 4n) expect(isSplit(m), String(m)).toBe(true);
});

test('the largest numbers are split, and so are squares', () => {
  const quarter = fc.integer({ min: 18, max: 202 }).chain((bits) => fc.bigInt(0n, twoTo(bits)));
  fc.assert(
    fc.property(quarter, (x) => isSplit(4n * x + 1n) && isSplit((2n * x + 1n) ** 2n)),
    { seed: 3, numRuns: 200 },
  );
});

test.each([-3n, 7n, 4n])('%i is refused', (m) => {
  expect(() => threeSquares(m)).toThrow(RangeError);
});
