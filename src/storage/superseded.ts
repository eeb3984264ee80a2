import * as z from 'zod/mini';
import { toBase64url } from '../codec/bytes.ts';
import { decodeMessage, encodeMessage } from '../codec/wire.ts';
import { keyAt } from '../keys/epochs.ts';
import { type GroupKey, headerHash } from '../keys/group-key.ts';
import type { Store } from './store.ts';

// A share's file never changes, so it is the device that remembers which have been replaced.

export const OLD_SHARE_ADVICE =
  'Use your newest share file. Go back to this one only if all the holders have agreed to give up the newer shares.';

const markSchema = z.object({ newest: z.int() });

/** By the header, so that a stranger's key with the same modulus marks nothing. */
function markName(key: GroupKey): string {
  return `superseded-${toBase64url(headerHash(key))}`;
}

/** The latest epoch that is known to have come of this one. */
async function newestAfter(records: Store, key: GroupKey): Promise<number | undefined> {
  const bytes = await records.get(markName(key));
  return bytes && decodeMessage(markSchema, bytes)?.newest;
}

/** Marks the shares of every epoch before that of a key, which must be signed and checked. */
export async function supersedeEarlier(records: Store, key: GroupKey): Promise<void> {
  try {
    for (let epoch = key.epoch - 1; epoch >= 0; epoch--) {
      const earlier = keyAt(key, epoch);
      if (((await newestAfter(records, earlier)) ?? 0) >= key.epoch) continue;
      await records.set(markName(earlier), encodeMessage({ newest: key.epoch }));
    }
  } catch {
    // A device that can store nothing must still be able to use the new share.
  }
}

/** What to tell whoever loads a share of this key, if it is superseded. It marks earlier ones too. */
export async function whySuperseded(records: Store, key: GroupKey): Promise<string | undefined> {
  await supersedeEarlier(records, key);
  const newest = await newestAfter(records, key).catch(() => undefined);
  if (newest === undefined) return undefined;
  return `This share is superseded: it is of epoch ${key.epoch}, and the key has since moved on to epoch ${newest}.`;
}
