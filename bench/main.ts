// `npm run bench`: builds and installs what the benchmarks need, then runs them in a private network.
import { join } from 'node:path';
import { ensureChromium } from '../scripts/browser.ts';
import { namespacePrefix } from '../scripts/namespace.ts';
import { root } from '../scripts/paths.mjs';
import { run } from '../scripts/run.mjs';
import { BENCHMARKS, chosen } from './benchmarks.ts';
import { ensurePython } from './python.ts';

const { names } = chosen();
await ensureChromium();
if (names.some((name) => BENCHMARKS[name]?.needsPython)) await ensurePython();
process.exitCode =
  (await run(['vite', 'build', '--logLevel', 'error'])) ||
  (await run([
    ...namespacePrefix(),
    'tsx',
    join(root, 'bench', 'measure.ts'),
    ...process.argv.slice(2),
  ]));
