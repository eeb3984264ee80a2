import { expect, test } from 'vitest';
import { hearsay } from './star-view.ts';

const proposal = { coordinator: { name: 'Hal' } };

test("only the coordinator's own deed passes without a caveat, however an accusation starts", () => {
  const own = 'Hal (the coordinator) stopped the ceremony.';
  expect(hearsay(proposal, own)).toBe(own);
  for (const claim of [`${own} Ben cheated.`, 'Hal (the coordinator) (holder 2) signed bad sums.'])
    expect(hearsay(proposal, claim)).toMatch(/ reports: .* only the coordinator's word/);
});
