import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.mjs';
import { runInstaller } from './run.mjs';

export interface PythonEnvironment {
  /** The path of one of its programs, such as `python` or `pheutil`. */
  program(name: string): string;
  /** Installs its packages unless they are there. Call it outside the network namespace. */
  ensure(): Promise<void>;
}

/** A virtual environment with the packages that a requirements file pins. */
export function pythonEnvironment(name: string, requirements: string): PythonEnvironment {
  const folder = join(root, 'node_modules', '.cache', name);
  const installed = join(folder, 'installed.txt');
  const program = (file: string): string =>
    join(folder, process.platform === 'win32' ? 'Scripts' : 'bin', file);
  return {
    program,
    async ensure() {
      const wanted = readFileSync(requirements, 'utf8');
      if (existsSync(installed) && readFileSync(installed, 'utf8') === wanted) return;
      const pip = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check'];
      const failed =
        (await runInstaller(['python3', '-m', 'venv', folder])) ||
        (await runInstaller([program('python'), ...pip, '-r', requirements]));
      if (failed) throw new Error('This needs Python 3.11 or later, with venv and pip.');
      writeFileSync(installed, wanted);
    },
  };
}

/** The real python-paillier, which the tests exchange files with. */
export const testPython = pythonEnvironment(
  'test-python',
  join(root, 'scripts', 'test-requirements.txt'),
);
