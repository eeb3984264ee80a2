import { afterEach, expect, test, vi } from 'vitest';
import { progressLine } from './progress.ts';
import { say } from './terminal.ts';

afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

/** What standard error gets from reports at these moments, and then a last word. */
function written(terminal, moments) {
  let [text, now] = ['', 0];
  const write = (more) => {
    text += more;
  };
  vi.stubGlobal('process', { env: {}, stderr: { ...terminal, write } });
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const show = progressLine();
  for (now of moments) show(`at ${now} ms`);
  say('Done.');
  return text;
}

test('quick work shows nothing', () => {
  expect(written({ isTTY: true }, [10, 900])).toBe('Done.\n');
});

test('a log gets occasional whole lines', () => {
  expect(written({}, [500, 1000, 2000, 6000])).toBe('at 1000 ms\nat 6000 ms\nDone.\n');
});

test('a terminal gets one line that fits, and it is cleared at the end', () => {
  const lines = written({ isTTY: true, columns: 8 }, [1000, 1010, 1200]).split('\r\x1b[K');
  expect(lines).toEqual(['', 'at 1000', 'at 1200', 'Done.\n']);
});
