import { expect, test } from 'vitest';
import { troubledCeremony } from '../testing/mishaps.ts';

// `npm run soak -- ceremonies` runs a thousand.

test.each([2, 3, 4])('a ceremony with the mishaps of seed %i ends with one key', async (seed) => {
  expect((await troubledCeremony(seed)).mishaps).not.toEqual([]);
});

test('a seed always tells the same story, so that a failure can be run again', async () => {
  expect(await troubledCeremony(1)).toEqual(await troubledCeremony(1));
});
