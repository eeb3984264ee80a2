import { expect, test } from 'vitest';
import { countPlaywright, countVitest, summarize } from './reports.ts';

test('the totals count a file that did not load and a runner that did not start', () => {
  const vitest = countVitest({
    numPassedTests: 5,
    numFailedTests: 1,
    numPendingTests: 0,
    numTodoTests: 0,
    testResults: [
      { status: 'failed', assertionResults: [{ status: 'failed' }] },
      { status: 'failed', assertionResults: [] },
    ],
  });
  const playwright = countPlaywright({
    stats: { expected: 0, unexpected: 0, flaky: 0, skipped: 0 },
    errors: [{ message: 'No tests found' }],
  });
  expect(summarize([vitest, playwright])).toBe('5 passed, 3 failed');
});

test('skipped tests are not hidden', () => {
  expect(summarize([{ passed: 1, failed: 0, skipped: 2 }])).toBe('1 passed, 0 failed, 2 skipped');
});
