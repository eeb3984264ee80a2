// `npm run pictures`: takes the README's pictures afresh, from the test that follows the README.
import { join } from 'node:path';
import { ensureChromium } from './browser.ts';
import { namespacePrefix } from './namespace.ts';
import { root } from './paths.mjs';
import { run } from './run.mjs';

await ensureChromium();
const test = [...namespacePrefix(), 'playwright', 'test', 'e2e/first-poll.spec.ts'];
process.exitCode =
  (await run(['vite', 'build', '--logLevel', 'warn'])) ||
  (await run(test, { KEYMOOT_PICTURES: join(root, 'docs', 'pictures') }));
