import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '../../keys/terms.ts';
import { Absences } from './absences.ts';

const TEN_MINUTES = 10 * 60_000;
let said: string;

beforeEach(() => {
  said = '';
  vi.useFakeTimers();
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => {
    said += text;
    return true;
  });
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

function viewOf(phase, states = {}, names = ['Ada', 'Ben', 'Cy']) {
  const members = names.map((name) => ({
    id: name,
    name,
    isSelf: name === 'Ada',
    unlinked: [],
    ...states[name],
  }));
  return { phase, settings: DEFAULT_SETTINGS, members };
}

/** Shows the views in turn, and gives the room's `leave`. */
function watch(asks, ...views) {
  const room = { view: () => views.at(-1), leave: vi.fn() };
  const absences = new Absences(room, asks);
  for (const view of views) absences.watch(view);
  return room.leave;
}

test('one holder who is cut off and one who does not answer are both named, once', () => {
  const stuck = viewOf('ceremony', { Ada: { unlinked: ['Ben'] }, Cy: { silent: true } });
  const leave = watch(true, viewOf('ceremony'), stuck, stuck);
  expect(said).toMatch(/^Out of reach: Ben\. .*\nWaiting for Cy, .*no answer\.\n$/);
  vi.advanceTimersByTime(TEN_MINUTES);
  expect(leave).not.toHaveBeenCalled();
});

test('one who comes back is told only of those who then fail to greet them', () => {
  const gone = { gone: true };
  watch(true, viewOf('lobby', { Ben: gone, Cy: gone }), viewOf('lobby', { Cy: gone }));
  expect(said).toBe('');
  vi.advanceTimersByTime(2_000);
  expect(said).toContain('Out of reach: Cy.');
});

test.each([
  ['Cy did not come back', viewOf('lobby', { Cy: { silent: true } })],
  ['whoever left did not come back', viewOf('lobby', {}, ['Ada', 'Ben'])],
  ['Nobody gave you the seat', { phase: 'outside', why: 'namesake' }],
])('an unattended terminal gives up at last: %s', (cause, view) => {
  const leave = watch(false, viewOf('ceremony'), view);
  vi.advanceTimersByTime(TEN_MINUTES - 1);
  expect(leave).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(leave).toHaveBeenCalledWith({ code: 'refused', message: expect.stringContaining(cause) });
});
