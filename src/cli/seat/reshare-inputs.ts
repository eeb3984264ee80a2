import { loadShare } from '../../formats/load.ts';
import type { ReshareInputs } from '../../services/custody/briefing.ts';
import { compute } from '../compute.ts';
import { readFiles } from '../input.ts';
import { type PassphraseOptions, unlocked } from '../passphrase.ts';
import { checkNotSuperseded, type SupersededOptions } from '../superseded.ts';
import { tallyStore } from '../tally/working.ts';

/** What this computer brings to a refresh or a reshare. The share's file is only ever read. */
export async function reshareInputsFrom(
  options: PassphraseOptions & SupersededOptions & { share?: string },
): Promise<ReshareInputs> {
  const [given] = await readFiles(options.share === undefined ? [] : [options.share]);
  const file = given && (await unlocked(given, options));
  const share = file && (await compute({ doing: 'Checking' }, (engine) => loadShare(engine, file)));
  if (file) await checkNotSuperseded(file, options);
  return { share, records: tallyStore(), allowSuperseded: options.allowSuperseded };
}
