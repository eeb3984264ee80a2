import { expect, test } from 'vitest';
import { countingEngine } from './counting-engine.ts';

const power = ({ base, exponent, modulus }) => base ** exponent % modulus;
const batch = Array.from({ length: 300 }, (_, i) => ({
  base: BigInt(i),
  exponent: 3n,
  modulus: 1000003n,
}));

test('results keep their order when slices finish out of turn, and every power is counted', async () => {
  let calls = 0;
  const engine = {
    async pow(slice) {
      if (calls++ === 0) await new Promise((resolve) => setImmediate(resolve));
      return slice.map(power);
    },
  };
  const counts = [];
  const counting = countingEngine(engine, (count) => void counts.push(count));

  expect(await counting.pow(batch)).toEqual(batch.map(power));
  expect(counts.length).toBeGreaterThan(2);
  expect(counts.at(-1)).toEqual({ done: 300, asked: 300 });

  expect(await counting.pow([])).toEqual([]);
  await counting.pow(batch.slice(0, 5));
  expect(counts.at(-1)).toEqual({ done: 305, asked: 305 });
});

test('a failure of the engine reaches the caller', async () => {
  const broken = { pow: () => Promise.reject(new Error('stopped')) };
  await expect(countingEngine(broken, () => {}).pow(batch)).rejects.toThrow('stopped');
});
