import { join } from 'node:path';
import { root } from '../scripts/paths.mjs';
import { pythonEnvironment } from '../scripts/python.ts';

const requirements = join(root, 'bench', 'python', 'requirements.txt');
const environment = pythonEnvironment('bench-python', requirements);

/** The interpreter that has the packages which Keymoot is compared with. */
export const python = environment.program('python');
export const ensurePython = environment.ensure;
