// Stands in for the holders of a key, with the folder that `keymoot simulate` wrote. In real use
// each share is on its holder's own machine, and requests and parts travel as text.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loadKeyShare, loadPublicKey } from 'keymoot';

const [, script, folder] = process.argv;
if (!folder) {
  console.error(`Usage: node ${script} KEY_FOLDER`);
  console.error('Make one with: keymoot simulate --parties 3 --threshold 2 --out KEY_FOLDER');
  process.exit(2);
}

export const key = await loadPublicKey(await readFile(join(folder, 'public-key.json')));

/** The holders who answer: just enough of them. */
export const holders = Array.from({ length: key.group.threshold }, (_, i) => i + 1);

/** Sends them a request, and gives their parts. */
export function askHolders(request) {
  const answering = holders.map(async (holder) => {
    const share = await loadKeyShare(await readFile(join(folder, `share-${holder}.secret.json`)));
    return share.answer(request);
  });
  return Promise.all(answering);
}
