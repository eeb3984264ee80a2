// Installs the packages if any is missing or outdated. It runs before there are any, so it is plain
// JavaScript and imports none.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.mjs';
import { runInstaller } from './run.mjs';

/** @typedef {{ version?: string, optional?: boolean }} Package */

/**
 * @param {string} folder
 * @param {Package} locked
 */
function isCurrent(folder, locked) {
  const manifest = join(root, folder, 'package.json');
  // Most optional packages are binaries for other platforms.
  if (!existsSync(manifest)) return locked.optional === true;
  return JSON.parse(readFileSync(manifest, 'utf8')).version === locked.version;
}

/** @type {{ packages: Record<string, Package> }} */
const lock = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
const packages = Object.entries(lock.packages).filter(([folder]) => folder !== '');

if (!packages.every(([folder, locked]) => isCurrent(folder, locked))) {
  console.error('Installing packages…');
  // `npm ci` would empty node_modules under whatever is running from it.
  const install = existsSync(join(root, 'node_modules')) ? ['install', '--no-save'] : ['ci'];
  // No package needs its scripts, and ours would build what the caller is about to build.
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  const status = await runInstaller(['npm', ...install, ...flags]);
  if (status !== 0) process.exit(status);
}
