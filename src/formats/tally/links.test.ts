import { expect, test } from 'vitest';
import { openTally } from '../../services/tally/contribute.ts';
import { defineTally } from '../../services/tally/define.ts';
import { refusal } from '../../testing/samples.ts';
import { KEY, POLL } from '../../testing/tally-scene.ts';
import { fragmentFor, readLink } from './links.ts';

const { fragment } = await defineTally(KEY, { ...POLL, open: true });

test('a link says what is revealed, by whom, and at what risk', async () => {
  const { key, reveals, warnings } = await openTally(fragment);
  expect(fragment.length).toBeLessThan(1200);
  expect(key).toMatchObject({ holders: ['Holder 1', 'Holder 2', 'Holder 3'], threshold: 2 });
  expect(reveals).toMatch(/at least 3 .* votes for each option/);
  expect(warnings).toEqual([expect.stringMatching(/^Anyone with the link/)]);
});

test('one that is cut or mistyped anywhere is refused', () => {
  for (let i = '#/tally/'.length; i < fragment.length; i++) {
    const mistyped =
      fragment.slice(0, i) + (fragment[i] === 'A' ? 'B' : 'A') + fragment.slice(i + 1);
    for (const link of [fragment.slice(0, i), mistyped])
      expect(() => readLink(link)).toThrow(/cut short/);
  }
});

test.each([
  { purpose: 'general' },
  { threshold: 3 },
  { rehearsal: false },
  { n: 2n ** 2047n + 1n },
])('one whose key is not what the holders signed is refused: %#', async (change) => {
  const { tally } = readLink(fragment);
  const forged = fragmentFor({ ...tally, key: { ...tally.key, ...change } });
  expect((await refusal(openTally(forged))).message).toMatch(/not what its holders signed/);
});
