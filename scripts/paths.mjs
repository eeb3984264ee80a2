import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = resolve(fileURLToPath(new URL('..', import.meta.url)));

/** Where builds go. `KEYMOOT_DIST` lets several builds of one checkout live side by side. */
export const dist = resolve(root, process.env.KEYMOOT_DIST || 'dist');

/** The built `keymoot` command. */
export const builtCli = join(dist, 'node', 'keymoot.js');
