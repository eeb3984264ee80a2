import { expect, test } from 'vitest';
import { warmSeat } from './seat-handle.ts';
import { Thread } from './thread.ts';

test.each([
  ['loads is kept', false, 'thread 1'],
  ['fails to load is replaced', true, 'thread 2'],
])('a thread that %s', async (_, fails, expected) => {
  let started = 0;
  const seat = warmSeat(() => {
    const name = `thread ${++started}`;
    const thread = new Thread({ warmUp: async () => {}, run: async () => name }, () => {});
    if (fails && started === 1) thread.markDead();
    return thread;
  }, {});
  await new Promise(setImmediate);
  expect(await seat.run({}, 1, {})).toBe(expected);
});
