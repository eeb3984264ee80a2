import type { KeyShare } from '../../src/ceremony/group-key.ts';
import { headerHash, sharesId } from '../../src/ceremony/group-key.ts';
import { equalBytes } from '../../src/codec/bytes.ts';
import { KeymootError } from '../../src/codec/error.ts';
import { type KeyFacts, keyFacts } from '../../src/files/facts.ts';
import { loadKey, type Source } from '../../src/files/load.ts';
import { shareFile } from '../../src/files/save.ts';
import { Vault } from '../../src/files/vault.ts';
import { allSeats, eraseSeat, madeAt, seatStore } from './seat-stores.ts';
import { seatsInUse, visitOf } from './visits.ts';

/** A room lasts a day, so a seat older than this is in use nowhere. */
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
  readonly madeAt: number;
}

export function vaultOf(seat: string): Vault {
  return new Vault(seatStore(seat));
}

/** The shares of real keys in this browser, newest first. Old seats with none are cleared away. */
export async function listKeptShares(): Promise<KeptShare[]> {
  const listing = (await allSeats()).map(async (seat) => {
    if (Date.now() - madeAt(seat) > SEAT_LIFETIME_MS && (await releaseSeat(seat))) return [];
    const [record, visit] = [await vaultOf(seat).lastStep.read(), await visitOf(seat)];
    const isAwaited = (holder: number): boolean =>
      !record?.endorsements.some((one) => one.holder === holder);
    return (await realShares(seat)).map(({ key, index }) => ({
      seat,
      keyId: sharesId(key),
      key: keyFacts(key),
      index,
      signed: key.signatures.length > 0,
      awaiting:
        visit && record?.keyId === sharesId(key)
          ? {
              holders: key.roster
                .filter((_, i) => i + 1 !== index && isAwaited(i + 1))
                .map(({ name }) => name),
              fragment: visit.fragment,
            }
          : undefined,
      madeAt: madeAt(seat),
    }));
  });
  // One seat that cannot be read must not hide the others.
  const lists = await Promise.all(listing.map((shares) => shares.catch(() => [])));
  return lists.flat().sort((a, b) => b.madeAt - a.madeAt);
}

/** Erases a seat unless it holds a share of a real key, and says whether it did. */
export async function releaseSeat(seat: string): Promise<boolean> {
  const isSpare = (await realShares(seat)).length === 0;
  if (isSpare) await eraseSeat(seat);
  return isSpare;
}

export async function keptShareFile(place: SharePlace): Promise<File> {
  const share = await find(place);
  if (share.key.signatures.length === 0) {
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

export async function eraseKeptShare(place: SharePlace): Promise<void> {
  const share = await find(place);
  await vaultOf(place.seat).discard(share);
  // After a failed attempt, the seat may be making another key in some tab.
  const isNeeded = share.key.signatures.length === 0 && (await seatsInUse()).includes(place.seat);
  if (!isNeeded) await releaseSeat(place.seat);
}

async function realShares(seat: string): Promise<KeyShare[]> {
  return (await vaultOf(seat).shares()).filter(({ key }) => !key.rehearsal);
}

async function find(place: SharePlace): Promise<KeyShare> {
  const share = (await vaultOf(place.seat).shares()).find(
    ({ key }) => sharesId(key) === place.keyId,
  );
  if (!share) throw new KeymootError('That share is no longer in this browser.');
  return share;
}
