// `npm run compare -- URL`: is the app at that address, byte for byte, the one built here?
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { dist } from './paths.mjs';

const TIMEOUT_MS = 60_000;

const [address = ''] = process.argv.slice(2);
if (!/^https?:/.test(address) || !URL.canParse(address)) {
  console.error('Usage: npm run compare -- https://keys.example.org/');
  process.exit(2);
}
const base = new URL(address);
base.pathname = base.pathname.replace(/(\/index\.html|\/)?$/, '/');

const app = join(dist, 'app');
const files = readdirSync(app, { recursive: true, encoding: 'utf8' })
  // A compressed copy is compared when the server sends it for its original.
  .filter((file) => statSync(join(app, file)).isFile() && !/\.(br|gz)$/.test(file))
  .sort();

/** Stops reading at the first difference, so a server cannot send without end. */
async function verdictOn(file: string, path: string): Promise<string> {
  const own = readFileSync(join(app, file));
  try {
    const response = await fetch(new URL(path, base), { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!response.ok || !response.body) return 'missing';
    let read = 0;
    for await (const piece of response.body as unknown as AsyncIterable<Uint8Array>) {
      if (!own.subarray(read, read + piece.length).equals(piece)) return 'differs';
      read += piece.length;
    }
    return read === own.length ? 'same' : 'differs';
  } catch {
    return 'no answer';
  }
}

let unlike = 0;
for (const file of files) {
  // People open the bare address, so that is what must be the page.
  const verdict = await verdictOn(file, file === 'index.html' ? './' : file.replaceAll(sep, '/'));
  if (verdict !== 'same') unlike++;
  console.log(`${verdict.padEnd(9)}  ${file}`);
}
console.log(
  unlike === 0
    ? `All ${files.length} files are the same as this build's.`
    : `Not this build: ${unlike} of its ${files.length} files did not match.`,
);
process.exitCode = unlike === 0 ? 0 : 1;
