// `npm run test:package`: installs Keymoot as its users would, outside the checkout, and tests that.
// Installing needs the registry. The tests then run in a private network, like all the others.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { namespacePrefix } from './namespace.ts';
import { root } from './paths.mjs';
import { run } from './run.mjs';

const NOT_SOURCE = new Set(['.git', 'node_modules', 'dist', 'test-results']);

const scratch = mkdtempSync(join(tmpdir(), 'keymoot-package-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

// A user's shell has none of what `npm run` and git hooks add, but it has their registry settings.
const OURS =
  /^(KEYMOOT_|GIT_(DIR|INDEX_FILE|WORK_TREE)|npm_(package|lifecycle|config_local_prefix))/;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OURS.test(name)));

function runIn(cwd: string, program: string, ...args: string[]): string {
  const shell = process.platform === 'win32';
  return execFileSync(program, args, { cwd, env, shell, encoding: 'utf8', stdio: 'pipe' });
}

/** A repository of the files as they are now, committed or not. */
function snapshot(): string {
  const source = join(scratch, 'source');
  cpSync(root, source, {
    recursive: true,
    filter: (path) => path === root || !NOT_SOURCE.has(basename(path)),
  });
  const settings = ['user.name=test', 'user.email=test@example.org', 'commit.gpgsign=false'];
  runIn(source, 'git', 'init');
  runIn(source, 'git', 'add', '.');
  runIn(
    source,
    'git',
    ...settings.flatMap((setting) => ['-c', setting]),
    'commit',
    '-m',
    'Snapshot',
  );
  return source;
}

function install(name: string, what: string): void {
  console.log(`Installing from ${name}…`);
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }\n');
  runIn(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', what);
}

const source = snapshot();
install('git', `git+${pathToFileURL(source).href}`);

// Installing builds, and so does packing: once is enough.
runIn(source, 'npm', 'ci', '--prefer-offline', '--no-audit', '--no-fund', '--ignore-scripts');
const tarball = runIn(source, 'npm', 'pack', '--silent').trim().split('\n').at(-1) as string;
install('pack', join(source, tarball));

const config = join(root, 'e2e', 'package', 'playwright.config.ts');
process.exitCode = await run(
  [...namespacePrefix(), 'playwright', 'test', '--config', config, ...process.argv.slice(2)],
  { KEYMOOT_INSTALLED: scratch },
);
