import { publicKeyFile } from '../formats/save.ts';
import { newAddress } from '../net/address.ts';
import { copyIn, KeptTally } from '../services/tally/kept-tally.ts';
import { standing } from '../services/tally/standing.ts';
import { memoryStore } from '../storage/store.ts';
import { work as forgetful, KEY, type Scene } from './tally-scene.ts';

// Browsers that keep a tally, each with a store in memory.

export const work = { ...forgetful, proved: new Set<string>() };

export async function started({ made }: Scene): Promise<KeptTally> {
  const kept = new KeptTally(memoryStore());
  await kept.start(KEY, made, newAddress());
  return kept;
}

export async function restored(
  files: readonly File[],
  kept = new KeptTally(memoryStore()),
  key = KEY,
): Promise<KeptTally> {
  const copy = await copyIn(files);
  await kept.restore(work, copy, copy.key ? publicKeyFile(copy.key) : key, newAddress());
  return kept;
}

export async function namesIn({ inbox }: KeptTally): Promise<string[]> {
  const counted = standing(await inbox.facts(), (await inbox.ledger()).entries).counted;
  return counted.map(({ name }) => name);
}
