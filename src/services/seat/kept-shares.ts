import { equalBytes } from '../../codec/bytes.ts';
import { KeymootError } from '../../codec/error.ts';
import type { Source } from '../../codec/source.ts';
import { loadKey } from '../../formats/load.ts';
import { shareFile } from '../../formats/save.ts';
import { type KeyFacts, keyFacts } from '../../keys/facts.ts';
import { type GroupKey, headerHash, type KeyShare, sharesId } from '../../keys/group-key.ts';
import { allSeats, type Databases, madeAt, TALLY_STORE } from '../../storage/databases.ts';
import { whySuperseded } from '../../storage/superseded.ts';
import { isShareEntry, Vault } from '../../storage/vault.ts';
import { endingOf, isVisitEntry, keepEnding, visitOf } from './visits.ts';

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

/** The shares that wait in a browser until their files have been loaded back. */
export class KeptShares {
  readonly #databases: Databases;

  constructor(databases: Databases) {
    this.#databases = databases;
  }

  vaultOf(seat: string): Vault {
    return new Vault(this.#databases.openSealed(seat));
  }

  /** The shares of real keys in this browser, newest first. Old seats with none are cleared away. */
  async list(): Promise<KeptShare[]> {
    const shares: KeptShare[] = [];
    // In this order, each share marks those that it has replaced before they are looked at.
    for (const seat of (await allSeats(this.#databases)).sort((a, b) => madeAt(b) - madeAt(a))) {
      // One seat that cannot be read must not hide the others.
      shares.push(...(await this.#keptAt(seat).catch(() => [])));
    }
    return shares;
  }

  /** Whether a share is stored that `list` could not read. */
  async hasUnreadable(): Promise<boolean> {
    for (const seat of await allSeats(this.#databases)) {
      if (!(await this.#databases.open(seat).names()).some(isShareEntry)) continue;
      if (!(await this.#realShares(seat).catch(() => undefined))) return true;
    }
    return false;
  }

  async #keptAt(seat: string): Promise<KeptShare[]> {
    await this.eraseSaved(seat);
    const isOver =
      Date.now() - madeAt(seat) > SEAT_LIFETIME_MS &&
      !(await this.#databases.locked()).includes(seat);
    if (isOver && (await this.releaseSeat(seat))) return [];
    await this.#sealAll(seat);
    const [record, visit] = [
      await this.vaultOf(seat).checkpoint.read(),
      await visitOf(this.#databases.open(seat), seat),
    ];
    const isAwaited = (holder: number): boolean =>
      !record?.endorsements.some((one) => one.holder === holder);
    const listing = (await this.#realShares(seat)).map(async ({ key, index }) => ({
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
      superseded: isSigned(key) ? await this.#whySupersededHere(key) : undefined,
      madeAt: madeAt(seat),
    }));
    return Promise.all(listing);
  }

  /** An earlier release stored a seat in clear, and reading an entry is what seals it. */
  async #sealAll(seat: string): Promise<void> {
    const store = this.#databases.openSealed(seat);
    for (const name of await store.names()) if (!isVisitEntry(name)) await store.get(name);
  }

  #whySupersededHere(key: GroupKey): Promise<string | undefined> {
    return whySuperseded(this.#databases.open(TALLY_STORE), key);
  }

  /** Erases a seat unless it holds a share of a real key, and says whether it did. */
  async releaseSeat(seat: string): Promise<boolean> {
    const isSpare = (await this.#realShares(seat)).length === 0;
    if (isSpare) await this.#databases.eraseSealed(seat);
    return isSpare;
  }

  async file(place: SharePlace): Promise<File> {
    const share = await this.#find(place);
    if (!isSigned(share.key)) {
      throw new KeymootError(
        'This share cannot be saved, because not every holder has signed its key.',
      );
    }
    return shareFile(share);
  }

  /** Gives an unsigned share the signatures from another holder's copy of the public key. */
  async complete(place: SharePlace, publicKey: Source): Promise<void> {
    const [share, key] = await Promise.all([this.#find(place), loadKey(publicKey)]);
    if (!equalBytes(headerHash(key), headerHash(share.key))) {
      throw new KeymootError('That is the public key of another ceremony.');
    }
    await this.vaultOf(place.seat).keep({ ...share, key });
  }

  /** Call only once the share's file has been loaded back and checked. */
  async forgetSaved({ seat, keyId }: SharePlace): Promise<void> {
    const share = await this.#lookFor({ seat, keyId });
    if (!share) return this.eraseSaved(seat);
    const isLatest = (await this.vaultOf(seat).checkpoint.read())?.keyId === keyId;
    // After a failed attempt, the seat may have made another key, or be making one in some tab.
    const hasAnother =
      (await this.#realShares(seat)).length > 1 || (await this.#databases.locked()).includes(seat);
    if (!isLatest && hasAnother) return this.vaultOf(seat).discard(share);
    await keepEnding(this.#databases.open(seat), 'saved', keyId);
    await this.eraseSaved(seat);
  }

  /** Erases the share that a seat's holder has saved, if they have, with the seat's other secrets. */
  async eraseSaved(seat: string): Promise<void> {
    const { saved, view } = await endingOf(this.#databases.open(seat));
    const isBare = (await this.#databases.open(seat).names()).every(isVisitEntry);
    if (!saved || isBare) return;
    await this.vaultOf(seat).retire(saved);
    // A seat from an earlier release has no view.
    if (!view && !(await this.#databases.locked()).includes(seat)) await this.#keepOnlyVisit(seat);
  }

  /** In a new database, since Firefox keeps what was once stored in clear until the old one goes. */
  async #keepOnlyVisit(seat: string): Promise<void> {
    const store = this.#databases.open(seat);
    const names = (await store.names()).filter(isVisitEntry);
    const entries = await Promise.all(
      names.map(async (name) => ({ name, value: await store.get(name) })),
    );
    if (!(await this.releaseSeat(seat))) return;
    for (const { name, value } of entries) if (value) await store.set(name, value);
  }

  /** For a share that cannot be saved, or has been replaced. Any other goes only by way of its file. */
  async giveUp(place: SharePlace): Promise<void> {
    const share = await this.#find(place);
    if (isSigned(share.key)) await this.#checkReplaced(share.key);
    await this.vaultOf(place.seat).discard(share);
    if (!(await this.#databases.locked()).includes(place.seat)) await this.releaseSeat(place.seat);
  }

  async #checkReplaced(key: GroupKey): Promise<void> {
    if (!(await this.#whySupersededHere(key))) {
      throw new KeymootError(
        'Every holder has now signed this key, so reload the page and save it.',
      );
    }
    const isNewer = ({ key: other, signed, superseded }: KeptShare): boolean =>
      other.id === keyFacts(key).id && signed && !superseded;
    if ((await this.list()).some(isNewer)) {
      throw new KeymootError('Save the new share first, and load it back.');
    }
  }

  async #realShares(seat: string): Promise<KeyShare[]> {
    return (await this.vaultOf(seat).shares()).filter(({ key }) => !key.rehearsal);
  }

  async #lookFor({ seat, keyId }: SharePlace): Promise<KeyShare | undefined> {
    return (await this.vaultOf(seat).shares()).find(({ key }) => sharesId(key) === keyId);
  }

  async #find(place: SharePlace): Promise<KeyShare> {
    const share = await this.#lookFor(place);
    if (!share)
      throw new KeymootError(
        'That share is no longer in this browser. If you have saved it, load that file back.',
      );
    return share;
  }
}

function isSigned(key: GroupKey): boolean {
  return key.signatures.length > 0;
}
