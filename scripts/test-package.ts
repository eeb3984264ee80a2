// `npm run test:package`: installs Keymoot as its users would, outside the checkout, and tests that.
// Installing needs the registry. The tests then run in a private network, like all the others.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import manifest from '../package.json' with { type: 'json' };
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

async function runIn(cwd: string, program: string, ...args: string[]): Promise<string> {
  const shell = process.platform === 'win32';
  return (await promisify(execFile)(program, args, { cwd, env, shell })).stdout;
}

/** A repository of the files as they are now, committed or not. */
async function snapshot(): Promise<string> {
  const source = join(scratch, 'source');
  cpSync(root, source, {
    recursive: true,
    filter: (path) => path === root || !NOT_SOURCE.has(basename(path)),
  });
  const settings = ['user.name=test', 'user.email=test@example.org', 'commit.gpgsign=false'];
  await runIn(source, 'git', 'init');
  await runIn(source, 'git', 'add', '.');
  await runIn(
    source,
    'git',
    ...settings.flatMap((setting) => ['-c', setting]),
    'commit',
    '-m',
    'Snapshot',
  );
  return source;
}

async function install(name: string, what: string): Promise<void> {
  console.log(`Installing from ${name}…`);
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }\n');
  await runIn(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', what);
}

/** Packing builds the checkout again, unless `npm test` has just done both. */
async function tarball(): Promise<string> {
  const folder = process.env.KEYMOOT_PACKED ?? scratch;
  if (folder === scratch) await runIn(root, 'npm', 'pack', '--pack-destination', scratch);
  return join(folder, `${manifest.name}-${manifest.version}.tgz`);
}

const source = await snapshot();
await Promise.all([
  install('git', `git+${pathToFileURL(source).href}`),
  tarball().then((path) => install('pack', path)),
]);

const config = join(root, 'e2e', 'package', 'playwright.config.ts');
process.exitCode = await run(
  [...namespacePrefix(), 'playwright', 'test', '--config', config, ...process.argv.slice(2)],
  { KEYMOOT_INSTALLED: scratch },
);
