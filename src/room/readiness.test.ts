import { expect, test } from 'vitest';
import { whoMustSave } from '../wording/rooms.ts';
import { readyIn, withReady } from './readiness.ts';

const members = (...saved) =>
  ['Ada', 'Ben', 'Cy'].map((name) => ({
    id: name,
    name,
    isSelf: name === 'Ben',
    saved: saved.includes(name),
  }));

test.each([
  [[], 'have saved your share, and know that Ada and Cy saved a share'],
  [['Ada', 'Cy'], 'have saved your share'],
  [['Ben', 'Cy'], 'know that Ada saved a share'],
])('with %j ready, nobody reads of themselves by name', (saved, condition) => {
  expect(whoMustSave(members(...saved))).toBe(`Do not rely on the key until you ${condition}.`);
});

test.each(['save', 'coordinated'])('what was heard before a reload counts in phase %s', (phase) => {
  const before = readyIn({ phase, members: members('Ada', 'Cy') });
  const after = withReady({ phase, members: members('Ben') }, before);
  expect(whoMustSave(after.members)).toBeUndefined();
});
