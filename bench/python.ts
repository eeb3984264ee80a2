import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../scripts/paths.mjs';
import { pythonEnvironment } from '../scripts/python.ts';

const requirements = join(root, 'bench', 'python', 'requirements.txt');
const environment = pythonEnvironment('bench-python', requirements);

/** The interpreter that has the packages which Keymoot is compared with. */
export const python = environment.program('python');
export const ensurePython = environment.ensure;

/** Runs a script of bench/python on JSON, with big numbers as decimal strings, and reads its JSON. */
export function askPython<T>(script: string, given: object): T {
  const input = JSON.stringify(given, (_, value) =>
    typeof value === 'bigint' ? `${value}` : value,
  );
  const path = join(root, 'bench', 'python', script);
  return JSON.parse(execFileSync(python, [path], { input, encoding: 'utf8' })) as T;
}
