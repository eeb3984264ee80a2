import { afterEach, expect, test, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '../../keys/terms.ts';
import { TerminalRoom } from './terminal-room.ts';

afterEach(() => vi.restoreAllMocks());

test.each([
  ['stops at the third', 3, 'No key was made in 3 attempts.'],
  ['counts it, and waits for the next', 1, 'The room closed.'],
])('after a failed attempt, an unattended terminal %s', async (_, attempts, ending) => {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const lobby = {
    phase: 'lobby',
    settings: DEFAULT_SETTINGS,
    attempts,
    members: [],
    otherVersions: [],
    namesakes: [],
    lastFailure: { failure: { code: 'left', culprit: 3 }, names: [[3, 'Cy']] },
  };
  const views = [lobby];
  const room = {
    view: () =>
      views.shift() ?? {
        phase: 'closed',
        closure: { code: 'refused', message: 'The room closed.' },
      },
    subscribe: () => () => {},
  };
  await expect(new TerminalRoom(room, false, '').untilKey()).rejects.toThrow(ending);
  expect(write.mock.calls.join()).toContain(`This room has made ${attempts} attempt`);
});
