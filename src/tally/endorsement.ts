// A holder's promise to reveal one list only. See "Endorsements" in docs/protocol/tallies.md.
import { equalBytes, toHex } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { hash } from '../codec/hash.ts';
import { type Holder, holderLabel, placeIn, type Roster } from '../identity/roster.ts';
import { Identity, verifySignature } from '../identity/signing.ts';
import type { GroupKey, KeyHeader, KeyShare } from '../keys/group-key.ts';

/** A holder's signed word that they will reveal this tally over this list of entries and no other. */
export interface Endorsement {
  readonly index: number;
  /** The list's hash, which covers the tally. */
  readonly list: Uint8Array;
  readonly signature: Uint8Array;
}

/** ⌈(n+k)/2⌉: two such sets share k holders, so fewer than k cannot get two lists endorsed. */
export function endorsementsNeeded({
  parties,
  threshold,
}: Pick<GroupKey, 'parties' | 'threshold'>): number {
  return Math.ceil((parties + threshold) / 2);
}

/** ⌊(n+k)/2⌋: so many old holders' records include k of any set that endorsed a list. */
export function recordsNeeded(key: GroupKey): number {
  return key.parties - endorsementsNeeded(key) + key.threshold;
}

function rostersOf(key: KeyHeader | GroupKey): Roster[] {
  const earlier = ('history' in key && key.history) || [];
  return [key.roster, ...earlier.map(({ roster }) => roster).reverse()];
}

/** The present holders under their own numbers, and after them those who have left, the latest first. */
export function everyHolder(key: KeyHeader | GroupKey): Roster {
  const holders = new Map<string, Holder>();
  for (const holder of rostersOf(key).flat()) {
    const id = toHex(holder.signingKey);
    if (!holders.has(id)) holders.set(id, holder);
  }
  return [...holders.values()];
}

/** Names each holder by their number in `everyHolder`. */
export function holderLabels(key: GroupKey): (number: number) => string {
  const everyone = everyHolder(key);
  return (j) =>
    j > key.parties && everyone[j - 1]
      ? `${everyone[j - 1]?.name} (an earlier holder)`
      : holderLabel(everyone, j);
}

function messageFor(list: Uint8Array): Uint8Array {
  return hash('tally endorsement', list);
}

export async function signEndorsement(share: KeyShare, list: Uint8Array): Promise<Endorsement> {
  const signature = await new Identity(share.signingSecret).sign(messageFor(list));
  return { index: share.index, list, signature };
}

/** The signer's number in `everyHolder`, or 0 if nobody whom the key knows of signed it. */
async function signerOf(
  key: KeyHeader | GroupKey,
  { index, list, signature }: Endorsement,
): Promise<number> {
  for (const roster of rostersOf(key)) {
    const signingKey = roster[index - 1]?.signingKey;
    if (signingKey && (await verifySignature(signingKey, messageFor(list), signature))) {
      return placeIn(everyHolder(key), signingKey);
    }
  }
  return 0;
}

/** Gives the endorser's number in `everyHolder`. */
export async function checkEndorsement(
  key: KeyHeader | GroupKey,
  list: Uint8Array,
  endorsement: Endorsement,
): Promise<number> {
  const refuse = (cause: string): Error =>
    new KeymootError(
      `The endorsement from ${holderLabel(key.roster, endorsement.index)} ${cause}.`,
    );
  if (!equalBytes(endorsement.list, list)) throw refuse('is for another list of entries');
  const signer = await signerOf(key, endorsement);
  if (signer === 0) throw refuse('is damaged or forged');
  return signer;
}

/** Adds one endorsement, in the order of the numbers. Holders of different epochs may share a number. */
export async function withEndorsement(
  key: KeyHeader | GroupKey,
  endorsements: readonly Endorsement[],
  added: Endorsement,
): Promise<readonly Endorsement[]> {
  for (const known of endorsements.filter(({ index }) => index === added.index)) {
    if ((await signerOf(key, known)) === (await signerOf(key, added))) return endorsements;
  }
  return [...endorsements, added].sort((a, b) => a.index - b.index);
}
