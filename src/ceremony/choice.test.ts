import { expect, test } from 'vitest';
import { oneTo } from '../codec/lists.ts';
import { checkSettings } from '../keys/terms.ts';
import { colludersResisted } from '../keys/trust.ts';
import {
  costOf,
  describeCost,
  describeThreshold,
  fittingMultipliers,
  settingsFor,
  suggestedThreshold,
} from './choice.ts';

test.each([
  [2, 2, ['ot', 'lattice']],
  [3, 2, ['replicated', 'shamir', 'ot', 'lattice']],
  [3, 3, ['ot', 'lattice']],
  [5, 3, ['shamir', 'ot', 'lattice']],
  [5, 4, ['ot', 'lattice']],
  [17, 2, ['lattice']],
  [1024, 1024, ['lattice']],
])('%i holders with a threshold of %i may use %j, and get the first', (parties, threshold, fit) => {
  const settings = settingsFor({ parties, threshold });
  expect([settings.multiplier, fittingMultipliers(settings)]).toEqual([fit[0], fit]);
});

test('every k of n gets valid settings that resist k − 1', () => {
  for (const parties of [...oneTo(18).slice(1), 100]) {
    for (const threshold of oneTo(parties).slice(1, 18)) {
      const settings = settingsFor({ parties, threshold });
      checkSettings(settings, false);
      expect(colludersResisted(settings)).toBe(threshold - 1);
    }
  }
});

test('the suggested threshold is the least above half, and its multiplier resists all below it', () => {
  for (const parties of [...oneTo(18).slice(1), 100, 1024]) {
    const settings = settingsFor({ parties });
    expect([1, 2]).toContain(2 * settings.threshold - parties);
    expect(colludersResisted(settings)).toBe(settings.threshold - 1);
  }
});

test('a reshare is suggested more than half, and no less than the key has', () => {
  expect([3, 4, 5, 8].map((parties) => suggestedThreshold(parties, 3))).toEqual([3, 3, 3, 5]);
});

test('a threshold of half or fewer, or of everyone, is told with its risk', () => {
  expect([2, 3, 4].map((threshold) => describeThreshold({ parties: 4, threshold }))).toEqual([
    expect.stringContaining('two groups'),
    undefined,
    expect.stringContaining('one lost share'),
  ]);
});

test("an expert's choice stands, and a modulus resists all but one of its makers", () => {
  expect(settingsFor({ parties: 2, multiplier: 'ot' }).multiplier).toBe('ot');
  expect(colludersResisted(settingsFor({ parties: 5, purpose: 'modulus' }))).toBe(4);
});

test.each([
  [{ parties: 0 }, /2 to 1024 holders/],
  [{ parties: 10 ** 9 }, /2 to 1024 holders/],
  [{ parties: 2, threshold: 3 }, /above the number of holders/],
  [{ parties: 2, bits: 10 ** 9 }, /key size/],
])('%j is left for the check to refuse', (chosen, cause) => {
  expect(() => checkSettings(settingsFor(chosen), false)).toThrow(cause);
});

test.each(['ot', 'lattice'])('Miller–Rabin under %s is for rehearsals only', (multiplier) => {
  const settings = settingsFor({ multiplier, test: 'miller-rabin' });
  checkSettings(settings, true);
  expect(() => checkSettings(settings, false)).toThrow('use the default test');
});

test('the cost is put in round figures', () => {
  expect(describeCost(settingsFor({}))).toMatch(/^about \d seconds, .* about \d MB$/);
  expect(describeCost(settingsFor({ parties: 16, multiplier: 'lattice' }))).toMatch(
    /^about \d+ minutes, and each holder sends about 1\.\d GB$/,
  );
});

test.each([
  [{ parties: 2 }, 59],
  [{ parties: 3 }, 3.3],
  [{ parties: 5 }, 20],
  [{ parties: 16, threshold: 8 }, 76],
  [{ parties: 64, coordinated: true }, 117],
])('the estimate for %j is within a quarter of the %d MB measured', (chosen, measured) => {
  expect(Math.abs(costOf(settingsFor(chosen)).megabytes / measured - 1)).toBeLessThan(0.25);
});
