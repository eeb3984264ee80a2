// `npm test`: every check, then one line with the totals. A failed step does not hide later ones.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureChromium } from './browser.ts';
import { namespacePrefix } from './namespace.ts';
import { ensurePrograms } from './programs.ts';
import { testPython } from './python.ts';
import { type Counts, countPlaywright, countVitest, summarize } from './reports.ts';
import { run } from './run.mjs';

/** Node parses these at every start, and the tests start it hundreds of times with no network. */
const NO_CERTIFICATES = { NODE_EXTRA_CA_CERTS: '' };
/** A fresh machine has none yet when the linter runs, so it must pass without one everywhere. */
const NO_BROWSER = { KEYMOOT_CHROMIUM: 'no-browser' };

/** For the tarball and the reports. */
const scratch = mkdtempSync(join(tmpdir(), 'keymoot-test-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const failedSteps: string[] = [];
const counts: Counts[] = [];
const timings: string[] = [];

async function step(name: string, command: string[], env?: Record<string, string>): Promise<void> {
  console.log(`\n== ${name} ==`);
  const start = performance.now();
  if ((await run(command, env)) !== 0) failedSteps.push(name);
  timings.push(`${name} ${Math.round((performance.now() - start) / 1000)} s`);
}

/** Installs something that tests need, while there is still a network. Says whether it could. */
async function prepare(name: string, install: () => Promise<unknown>): Promise<boolean> {
  try {
    await install();
    return true;
  } catch (error) {
    console.error((error as Error).message);
    failedSteps.push(name);
    return false;
  }
}

function record<Report>(file: string, count: (report: Report) => Counts): void {
  // A runner that crashed has left no report, and its step is marked as failed already.
  if (existsSync(file)) counts.push(count(JSON.parse(readFileSync(file, 'utf8'))));
}

async function inBrowser(
  name: string,
  command: string[],
  env: Record<string, string>,
): Promise<void> {
  const report = join(scratch, `${name}.json`);
  await step(name, [...command, '--reporter=list,json'], {
    ...env,
    PLAYWRIGHT_JSON_OUTPUT_FILE: report,
  });
  record(report, countPlaywright);
}

async function runTests(): Promise<void> {
  await prepare('Programs', ensurePrograms);
  const isolated = namespacePrefix();

  await prepare('Python', testPython.ensure);
  const vitest = join(scratch, 'vitest.json');
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${vitest}`];
  await step('Vitest', [...isolated, 'vitest', 'run', ...reporters], NO_CERTIFICATES);
  record(vitest, countVitest);

  if (!(await prepare('Playwright', ensureChromium))) return;
  // Side by side, since each spends part of its time waiting.
  await Promise.all([
    inBrowser('Playwright', [...isolated, 'playwright', 'test'], NO_CERTIFICATES),
    // It installs from the registry first, and then enters a namespace by itself.
    inBrowser('Package', ['tsx', 'scripts/test-package.ts'], { KEYMOOT_PACKED: scratch }),
  ]);
}

await step('Types', ['tsc']);
// Side by side, since each leaves a core idle for part of its time.
await Promise.all([
  step('Lint', ['npm', 'run', '--silent', 'lint'], NO_BROWSER),
  // Packing builds, and the test of the package needs the tarball.
  step('Build', ['npm', 'pack', '--silent', '--pack-destination', scratch]),
]);
// After a failed build the tests would run a stale one.
if (!failedSteps.includes('Build')) await runTests();

console.log(`\n${timings.join(', ')}`);
if (failedSteps.length > 0) console.log(`Failed steps: ${failedSteps.join(', ')}`);
console.log(summarize(counts));
process.exitCode = failedSteps.length > 0 ? 1 : 0;
