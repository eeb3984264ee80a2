import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { builtCli, root } from '../../../scripts/paths.mjs';

/** Two objects that are given one prototype share a map only through the cache. */
const PROBE = `process.on('exit', () => {
  const made = () => Object.setPrototypeOf({ a: 1 }, Math);
  console.log(%HaveSameMap(made(), made()) ? 'on' : 'off');
});`;

function cacheAfter(...args) {
  const probe = `--import=data:text/javascript,${encodeURIComponent(PROBE)}`;
  const options = { cwd: root, encoding: 'utf8' } as const;
  const printed = execFileSync(
    process.execPath,
    ['--allow-natives-syntax', probe, ...args],
    options,
  );
  return printed.trim().split('\n').at(-1);
}

// The freeze itself is too rare to stage.
describe.runIf(process.versions.node.startsWith('20.'))("V8's cache of prototypes", () => {
  test.each([
    ['on', 'in another program', ['--eval', '0']],
    ['off', 'with the library', ['--input-type=module', '--eval', "import 'keymoot'"]],
    ['off', 'in a command that starts no thread', [builtCli, 'serve', '--help']],
  ])('is %s %s', (state, _, args) => {
    expect(cacheAfter(...args)).toBe(state);
  });
});
