import { expect, test } from 'vitest';
import { typicalSecondsLeft } from '../ceremony/progress.ts';
import { attemptCeremony, failures, seatParties } from '../testing/parties.ts';
import { checkTerms } from './terms.ts';
import { colludersResisted, weakness } from './trust.ts';

const { terms } = seatParties();

test.each([
  [{ parties: 1 }, '2 to 1024 holders'],
  [{ parties: 1025 }, '2 to 1024 holders'],
  [{ parties: 2 }, '3 to 16 holders'],
  [{ parties: 17 }, '3 to 16 holders'],
  [{ threshold: 4 }, 'above the number of holders'],
  [{ threshold: 1 }, 'at least 2'],
  [{ threshold: 2.5 }, 'at least 2'],
  [{ bits: 2047 }, 'key size'],
  [{ rehearsal: false }, 'key size'],
  [{ parties: 4 }, 'different holders'],
  [{ roster: terms.roster.with(2, terms.roster[0]) }, 'different holders'],
])('bad terms %# are refused', (change, cause) => {
  expect(() => checkTerms({ ...terms, ...change })).toThrow(cause);
});

test('a ceremony on bad terms sends nothing', async () => {
  const sent = [];
  const results = await attemptCeremony({ threshold: 4, wire: (from) => sent.push(from) });
  expect(failures(results)[0].message).toMatch(/above the number of holders/);
  expect(sent).toEqual([]);
});

test.each([
  [3, 2, 1, false],
  [3, 3, 1, true],
  [4, 3, 1, true],
  [5, 2, 1, false],
  [5, 3, 2, false],
  [16, 8, 7, false],
  [16, 9, 7, true],
])('%i holders with a threshold of %i resist %i', (parties, threshold, colluders, weak) => {
  const shape = { parties, threshold, multiplier: 'shamir' };
  expect([colludersResisted(shape), weakness(shape) !== undefined]).toEqual([colluders, weak]);
});

test('the typical time left depends on the rate, and not on the work done', () => {
  const after = (opened, searchSeconds) =>
    typicalSecondsLeft({
      stage: 'search',
      funnel: { opened },
      meanCandidates: 3000,
      searchSeconds,
    });
  expect([after(0, 1), after(1000, 2), after(9000, 18)]).toEqual([undefined, 6, 6]);
});
