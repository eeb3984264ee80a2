import { expect, test, vi } from 'vitest';
import { settingsFor } from '../../ceremony/choice.ts';
import { SignedChannel } from '../../mpc/signed-channel.ts';
import { testEngine } from '../../testing/parties.ts';
import { warmUp } from './warm-up.ts';

const engine = await testEngine();

/** The tags of the rounds that a warm-up reduces in. The ceremony starts at round `startAt`. */
async function roundsOf(settings, startAt?) {
  const lobby = new AbortController();
  const { reduce } = SignedChannel.prototype;
  const tags = [];
  const spy = vi.spyOn(SignedChannel.prototype, 'reduce').mockImplementation(function (...given) {
    if (this.self === 1) tags.push(given[0]);
    if (given[0] === startAt) lobby.abort();
    return reduce.apply(this, given);
  });
  await warmUp(engine, settings, lobby.signal).finally(() => spy.mockRestore());
  return tags;
}

test.each([2, 3, 5])('a lobby of %i screens a batch or two, and then rests', async (parties) => {
  const screens = (await roundsOf(settingsFor({ parties }))).filter((tag) => tag === 'screen');
  // The first batch may hold a key.
  expect([1, 2]).toContain(screens.length);
});

test('it gives way to the ceremony, and that is no failure', async () => {
  expect(await roundsOf(settingsFor({}), 'search: open')).not.toContain('screen');
});
