import { Option } from 'commander';
import { KeymootError } from '../codec/error.ts';
import type { Source } from '../codec/source.ts';
import { toPlainText } from '../codec/text.ts';
import { loadOne } from '../formats/load.ts';
import { checkKey } from '../keys/key-checks.ts';
import { OLD_SHARE_ADVICE, whySuperseded } from '../storage/superseded.ts';
import { tallyStore } from './tally/working.ts';
import { say } from './terminal.ts';

export interface SupersededOptions {
  readonly allowSuperseded?: boolean;
}

export function supersededOption(): Option {
  return new Option('--allow-superseded', 'use a share that a refresh or a reshare has replaced');
}

/** For a use in which an old share could fork the key, or reveal a tally a second time. */
export async function checkNotSuperseded(share: Source, options: SupersededOptions): Promise<void> {
  if (options.allowSuperseded) return tellIfSuperseded(share);
  const why = await markOn(share);
  if (why) throw new KeymootError(`${why} ${OLD_SHARE_ADVICE} Then pass --allow-superseded.`);
}

/** For a use in which an old share does no harm, since what it makes counts only among old ones. */
export async function tellIfSuperseded(share: Source): Promise<void> {
  const why = await markOn(share);
  if (why) say(why);
}

async function markOn(share: Source): Promise<string | undefined> {
  try {
    const { key } = await loadOne(share, 'key-share');
    // Only a true history may mark the shares in it.
    if (key.epoch > 0) await checkKey(key);
    const why = await whySuperseded(tallyStore(), key);
    return why && `${toPlainText(share.name)}: ${why}`;
  } catch {
    // The command's own checks say what is wrong with the file.
    return undefined;
  }
}
