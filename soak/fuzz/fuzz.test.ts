import { expect, test } from 'vitest';
import { fuzz } from './campaign.ts';

test('a sample of damaged files, messages and signalling meets only clean refusals', async () => {
  const { scores, findings } = await fuzz({ seed: '1', isQuick: true });
  expect(findings).toEqual([]);
  // Mutations that were all refused, or all let through, would not be reaching the checks.
  for (const name of ['table', 'wire format', 'notes', 'server messages']) {
    expect(scores.get(name).accepted, name).toBeGreaterThan(0);
    expect(scores.get(name).refused, name).toBeGreaterThan(0);
  }
  expect(scores.get('file key-share').refused).toBeGreaterThan(0);
});
