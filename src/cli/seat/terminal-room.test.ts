import { afterEach, expect, test, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '../../keys/terms.ts';
import { TerminalRoom } from './terminal-room.ts';

afterEach(() => vi.restoreAllMocks());

test.each([
  ['stops in an audited room', 2, 'not repeated unasked'],
  ['waits for the next in a plain room', undefined, 'The room closed.'],
])('after a failed attempt, an unattended terminal %s', async (_, audit, ending) => {
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const lobby = {
    phase: 'lobby',
    settings: { ...DEFAULT_SETTINGS, audit },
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
});
