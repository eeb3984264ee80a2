import { equalBytes } from '../../codec/bytes.ts';
import { KeymootError } from '../../codec/error.ts';
import { loadKey, type Source } from '../../formats/load.ts';
import { shareFile } from '../../formats/save.ts';
import { type KeyFacts, keyFacts } from '../../keys/facts.ts';
import type { GroupKey, KeyShare } from '../../keys/group-key.ts';
import { headerHash, sharesId } from '../../keys/group-key.ts';
import { endingOf, keepEnding } from '../../platform/browser/endings.ts';
import { allSeats, madeAt, seatStore, TALLY_STORE } from '../../platform/browser/seat-stores.ts';
import { eraseSecretStore, secretStore } from '../../platform/browser/secret-stores.ts';
import { isVisitEntry, seatsInUse, visitOf } from '../../platform/browser/visits.ts';
import { whySuperseded } from '../../storage/superseded.ts';
import { isShareEntry, Vault } from '../../storage/vault.ts';

/** A room lasts a day, so nobody comes back to a seat that is older than this. */
const SEAT_LIFETIME_MS = 25 * 3_600_000;

/** Names a share that is stored in this browser. */
export interface SharePlace {
  readonly seat: string;
  /** A `sharesId`. */
  readonly keyId: string;
}

export interface KeptShare extends SharePlace {
  readonly key: KeyFacts;
  readonly index: number;
  /** If not, the ceremony broke off at its last step, and another holder may have the signed key. */
  readonly signed: boolean;
  /** The holders whose signatures are missing, and the room where they can be gathered, if known. */
  readonly awaiting?: { readonly holders: readonly string[]; readonly fragment: string };
  /** Says so, if a refresh or a reshare has replaced it. */
  readonly superseded?: string;
  readonly madeAt: number;
}

export function vaultOf(seat: string): Vault {
  return new Vault(secretStore(seat));
}

/** The shares of real keys in this browser, newest first. Old seats with none are cleared away. */
export async function listKeptShares(): Promise<KeptShare[]> {
  const shares: KeptShare[] = [];
  // In this order, each share marks those that it has replaced before they are looked at.
  for (const seat of (await allSeats()).sort((a, b) => madeAt(b) - madeAt(a))) {
    // One seat that cannot be read must not hide the others.
    shares.push(...(await keptAt(seat).catch(() => [])));
  }
  return shares;
}

/** Whether a share is stored that `listKeptShares` could not read. */
export async function hasUnreadableShare(): Promise<boolean> {
  for (const seat of await allSeats()) {
    if (!(await seatStore(seat).names()).some(isShareEntry)) continue;
    if (!(await realShares(seat).catch(() => undefined))) return true;
  }
  return false;
}

async function keptAt(seat: string): Promise<KeptShare[]> {
  await eraseSavedShare(seat);
  const isOver =
    Date.now() - madeAt(seat) > SEAT_LIFETIME_MS && !(await seatsInUse()).includes(seat);
  if (isOver && (await releaseSeat(seat))) return [];
  await sealAll(seat);
  const [record, visit] = [await vaultOf(seat).checkpoint.read(), await visitOf(seat)];
  const isAwaited = (holder: number): boolean =>
    !record?.endorsements.some((one) => one.holder === holder);
  const listing = (await realShares(seat)).map(async ({ key, index }) => ({
    seat,
    keyId: sharesId(key),
    key: keyFacts(key),
    index,
    signed: isSigned(key),
    awaiting:
      visit && record?.keyId === sharesId(key)
        ? {
            holders: key.roster
              .filter((_, i) => i + 1 !== index && isAwaited(i + 1))
              .map(({ name }) => name),
            fragment: visit.fragment,
          }
        : undefined,
    superseded: isSigned(key) ? await whySupersededHere(key) : undefined,
    madeAt: madeAt(seat),
  }));
  return Promise.all(listing);
}

/** An earlier release stored a seat in clear, and reading an entry is what seals it. */
async function sealAll(seat: string): Promise<void> {
  const store = secretStore(seat);
  for (const name of await store.names()) if (!isVisitEntry(name)) await store.get(name);
}

function whySupersededHere(key: GroupKey): Promise<string | undefined> {
  return whySuperseded(seatStore(TALLY_STORE), key);
}

/** Erases a seat unless it holds a share of a real key, and says whether it did. */
export async function releaseSeat(seat: string): Promise<boolean> {
  const isSpare = (await realShares(seat)).length === 0;
  if (isSpare) await eraseSecretStore(seat);
  return isSpare;
}

export async function keptShareFile(place: SharePlace): Promise<File> {
  const share = await find(place);
  if (!isSigned(share.key)) {
    throw new KeymootError(
      'This share cannot be saved, because not every holder has signed its key.',
    );
  }
  return shareFile(share);
}

/** Gives an unsigned share the signatures from another holder's copy of the public key. */
export async function completeKeptShare(place: SharePlace, publicKey: Source): Promise<void> {
  const [share, key] = await Promise.all([find(place), loadKey(publicKey)]);
  if (!equalBytes(headerHash(key), headerHash(share.key))) {
    throw new KeymootError('That is the public key of another ceremony.');
  }
  await vaultOf(place.seat).keep({ ...share, key });
}

/** Call only once the share's file has been loaded back and checked. */
export async function forgetSavedShare({ seat, keyId }: SharePlace): Promise<void> {
  const share = await lookFor({ seat, keyId });
  if (!share) return eraseSavedShare(seat);
  const isLatest = (await vaultOf(seat).checkpoint.read())?.keyId === keyId;
  // After a failed attempt, the seat may have made another key, or be making one in some tab.
  const hasAnother = (await realShares(seat)).length > 1 || (await seatsInUse()).includes(seat);
  if (!isLatest && hasAnother) return vaultOf(seat).discard(share);
  await keepEnding(seat, 'saved', keyId);
  await eraseSavedShare(seat);
}

/** Erases the share that a seat's holder has saved, if they have, with the seat's other secrets. */
export async function eraseSavedShare(seat: string): Promise<void> {
  const { saved, view } = await endingOf(seat);
  const isBare = (await seatStore(seat).names()).every(isVisitEntry);
  if (!saved || isBare) return;
  await vaultOf(seat).retire(saved);
  // A seat from an earlier release has no view.
  if (!view && !(await seatsInUse()).includes(seat)) await keepOnlyVisit(seat);
}

/** In a new database, since Firefox keeps what was once stored in clear until the old one goes. */
async function keepOnlyVisit(seat: string): Promise<void> {
  const store = seatStore(seat);
  const names = (await store.names()).filter(isVisitEntry);
  const entries = await Promise.all(
    names.map(async (name) => ({ name, value: await store.get(name) })),
  );
  if (!(await releaseSeat(seat))) return;
  for (const { name, value } of entries) if (value) await store.set(name, value);
}

/** For a share that cannot be saved, or has been replaced. Any other goes only by way of its file. */
export async function giveUpKeptShare(place: SharePlace): Promise<void> {
  const share = await find(place);
  if (isSigned(share.key)) await checkReplaced(share.key);
  await vaultOf(place.seat).discard(share);
  if (!(await seatsInUse()).includes(place.seat)) await releaseSeat(place.seat);
}

async function checkReplaced(key: GroupKey): Promise<void> {
  if (!(await whySupersededHere(key))) {
    throw new KeymootError('Every holder has now signed this key, so reload the page and save it.');
  }
  const isNewer = ({ key: other, signed, superseded }: KeptShare): boolean =>
    other.id === keyFacts(key).id && signed && !superseded;
  if ((await listKeptShares()).some(isNewer)) {
    throw new KeymootError('Save the new share first, and load it back.');
  }
}

function isSigned(key: GroupKey): boolean {
  return key.signatures.length > 0;
}

async function realShares(seat: string): Promise<KeyShare[]> {
  return (await vaultOf(seat).shares()).filter(({ key }) => !key.rehearsal);
}

async function lookFor({ seat, keyId }: SharePlace): Promise<KeyShare | undefined> {
  return (await vaultOf(seat).shares()).find(({ key }) => sharesId(key) === keyId);
}

async function find(place: SharePlace): Promise<KeyShare> {
  const share = await lookFor(place);
  if (!share)
    throw new KeymootError(
      'That share is no longer in this browser. If you have saved it, load that file back.',
    );
  return share;
}
