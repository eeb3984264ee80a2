import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/paths.mjs';
import { run } from '../scripts/run.mjs';

const environment = join(root, 'node_modules', '.cache', 'bench-python');
const requirements = join(root, 'bench', 'python', 'requirements.txt');
const installed = join(environment, 'installed.txt');

export const python = join(environment, process.platform === 'win32' ? 'Scripts' : 'bin', 'python');

/** Installs the Python packages that Keymoot is compared with. Call it outside the namespace. */
export async function ensurePython(): Promise<void> {
  const wanted = readFileSync(requirements, 'utf8');
  if (existsSync(installed) && readFileSync(installed, 'utf8') === wanted) return;
  const failed =
    (await run(['python3', '-m', 'venv', environment])) ||
    (await run([
      python,
      '-m',
      'pip',
      'install',
      '--quiet',
      '--disable-pip-version-check',
      '-r',
      requirements,
    ]));
  if (failed) throw new Error('This benchmark needs Python 3.11 or later, with venv and pip.');
  writeFileSync(installed, wanted);
}
