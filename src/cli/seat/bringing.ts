import type { Belongings } from '../../files/custody/briefing.ts';
import { loadShare } from '../../files/load.ts';
import { compute } from '../compute.ts';
import { readFiles } from '../input.ts';
import { type PassphraseOptions, unlocked } from '../passphrase.ts';
import { tallyStore } from '../tally/working.ts';

/** What this computer brings to a refresh or a reshare. The share's file is only ever read. */
export async function belongingsFrom(
  options: PassphraseOptions & { share?: string; yes?: boolean },
): Promise<Belongings> {
  const [given] = await readFiles(options.share === undefined ? [] : [options.share]);
  const file = given && (await unlocked(given, options));
  const share = file && (await compute({ doing: 'Checking' }, (engine) => loadShare(engine, file)));
  return { share, records: tallyStore() };
}
