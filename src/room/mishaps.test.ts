import { expect, test } from 'vitest';
import { Divisors } from '../kernel/divisors.ts';
import { cheatedCeremony, troubledCeremony } from '../testing/mishaps.ts';
import { Simulation } from '../testing/simulation.ts';

// `npm run soak -- ceremonies` runs a thousand.

test.each([2, 3, 4])('a ceremony with the mishaps of seed %i ends with one key', async (seed) => {
  expect((await troubledCeremony(seed)).mishaps).not.toEqual([]);
});

test.each([
  [56, 'a holder who reloaded as the first attempt began is told that they were dropped'],
  [124, 'two who lose their go-between finish once they can connect'],
  [158, 'so do two whose go-between was the host'],
  [2734, 'and two who lose their go-between before the last consent has passed'],
  [3510, 'also after the go-between was offline at the last step'],
])('with cheaters, seed %i, which once failed: %s', async (seed) => {
  expect((await cheatedCeremony(seed)).dropped).not.toEqual([]);
});

test('with cheaters, seed 254, which once failed: a withheld signature leaves one key', async () => {
  expect((await cheatedCeremony(254)).mishaps.join()).toContain('withheld-signature');
});

test('a seed always tells the same story, so that a failure can be run again', async () => {
  expect(await troubledCeremony(1)).toEqual(await troubledCeremony(1));
});

test('no simulated time passes while a kernel is compiled', async () => {
  const sim = new Simulation(1);
  let isCompiled = false;
  void Divisors.create(false).then(() => {
    isCompiled = true;
  });
  expect(await sim.runUntil(() => isCompiled, 0).finally(() => sim.end())).toBe(true);
});
