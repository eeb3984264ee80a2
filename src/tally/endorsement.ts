import { placeIn } from '../ceremony/custody/change.ts';
import type { GroupKey, KeyHeader, KeyShare } from '../ceremony/group-key.ts';
import { equalBytes } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { hash } from '../codec/hash.ts';
import { holderLabel } from '../identity/roster.ts';
import { Identity, verifySignature } from '../identity/signing.ts';

/** A holder's signed word that they will reveal this tally over this list of entries and no other. */
export interface Endorsement {
  readonly index: number;
  /** The list's hash, which covers the tally. */
  readonly list: Uint8Array;
  readonly signature: Uint8Array;
}

/** ⌈(n+k)/2⌉: two such sets share k holders, so fewer than k cannot get two lists endorsed. */
export function endorsementsNeeded({ roster, threshold }: KeyHeader | GroupKey): number {
  return Math.ceil((roster.length + threshold) / 2);
}

function messageFor(list: Uint8Array): Uint8Array {
  return hash('tally endorsement', list);
}

export async function signEndorsement(share: KeyShare, list: Uint8Array): Promise<Endorsement> {
  const signature = await new Identity(share.signingSecret).sign(messageFor(list));
  return { index: share.index, list, signature };
}

/** Gives the endorser's number in the key's present roster, or 0 if they have since left. */
export async function checkEndorsement(
  key: KeyHeader | GroupKey,
  list: Uint8Array,
  { index, list: endorsed, signature }: Endorsement,
): Promise<number> {
  const { roster } = key;
  const refuse = (cause: string): Error =>
    new KeymootError(`The endorsement from ${holderLabel(roster, index)} ${cause}.`);
  if (!equalBytes(endorsed, list)) throw refuse('is for another list of entries');
  const earlier = ('history' in key && key.history) || [];
  for (const epoch of [key, ...earlier]) {
    const signingKey = epoch.roster[index - 1]?.signingKey;
    if (signingKey && (await verifySignature(signingKey, messageFor(list), signature))) {
      return placeIn(roster, signingKey);
    }
  }
  throw refuse('is damaged or forged');
}

/** One for each holder, in the roster's order. */
export function onceEach(endorsements: readonly Endorsement[]): Endorsement[] {
  const byHolder = new Map(endorsements.map((endorsement) => [endorsement.index, endorsement]));
  return [...byHolder.values()].sort((a, b) => a.index - b.index);
}
