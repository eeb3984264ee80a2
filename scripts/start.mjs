// `npm start`: from a fresh clone to a running server. Arguments go on to `keymoot serve`.
import './install.mjs';
import { pathToFileURL } from 'node:url';
import { builtCli } from './paths.mjs';
import { run } from './run.mjs';

console.error('Building…');
const status = await run(['vite', 'build', '--logLevel', 'warn']);
if (status !== 0) process.exit(status);

// The server runs in this process, so that stopping this one can leave nothing behind.
process.argv.splice(1, 1, builtCli, 'serve');
await import(pathToFileURL(builtCli).href);
