// Takes each check of the ceremony out in turn, and requires a staged deviation to get past it. The
// source is changed only as Vitest loads it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createVitest } from 'vitest/node';
import { root } from '../scripts/paths.mjs';
import { at } from '../src/codec/lists.ts';
import { REMOVALS, type Removal } from './checks/removals.ts';

/** What the chosen tests end in, with the check taken out. */
async function statesWithout({
  file,
  text,
  replacement,
  tests,
  title,
}: Removal): Promise<string[]> {
  const path = join(root, file);
  assert.equal(
    readFileSync(path, 'utf8').split(text).length,
    2,
    `${file} has no single "${text}".`,
  );
  const remove = {
    name: 'remove a check',
    enforce: 'pre' as const,
    transform: (code: string, id: string) => (id === path ? code.replace(text, replacement) : null),
  };
  const options = { testNamePattern: title, testTimeout: 120_000, reporters: [{}] };
  const vitest = await createVitest(
    'test',
    { root, config: false, watch: false, ...options },
    { plugins: [remove] },
  );
  try {
    const { testModules } = await vitest.start([tests]);
    const states = testModules.flatMap(({ children }) =>
      [...children.allTests()].map((one) => one.result().state),
    );
    return states.filter((state) => state !== 'skipped');
  } finally {
    await vitest.close();
  }
}

// With nothing taken out the tests pass here, so a failure below is not this trial's own.
const control = at(REMOVALS, 0);
assert.deepEqual(await statesWithout({ ...control, replacement: control.text }), ['passed']);

let missed = 0;
for (const removal of REMOVALS) {
  const isMissed = !(await statesWithout(removal)).includes('failed');
  console.log(
    `${isMissed ? 'NO TEST FAILS' : 'A test fails'} without ${removal.text} in ${removal.file}`,
  );
  missed += Number(isMissed);
}
console.log(`${REMOVALS.length - missed} of ${REMOVALS.length} removals fail a test.`);
process.exitCode = Number(missed > 0);
