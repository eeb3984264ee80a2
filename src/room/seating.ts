import { holdersWho, placeIn } from '../ceremony/custody/change.ts';
import { checkChange, isChange } from '../ceremony/custody/plan.ts';
import {
  checkAudit,
  checkSettings,
  isCoordinated,
  MAX_MESH_PARTIES,
  type Settings,
} from '../ceremony/terms.ts';
import { weakness } from '../ceremony/trust.ts';
import { KeymootError } from '../codec/error.ts';
import { at } from '../codec/lists.ts';
import { type Contact, type Network, type PeerId, signingKeyOf } from './network.ts';
import { haveSameSettings, isLater, type Proposal, type Statuses } from './room-messages.ts';

/** Until the roster is agreed, an absent holder's seat is kept this long. After that, for good. */
export const SEAT_KEPT_MS = 60_000;
/** Far past any honest count, and short of what a message can carry. */
export const MAX_ATTEMPT = 2 ** 30;

/** Refuses what the create page would not offer, in case the host's page is not that page. */
export function checkRoomSettings(settings: Settings, hasCoordinator = false): void {
  checkAudit(settings);
  if (isChange(settings)) checkChange(settings);
  else checkSettings(settings, false);
  if (hasCoordinator && !isCoordinated(settings))
    throw new KeymootError('These settings are for a room with no coordinator.');
  if (!hasCoordinator && settings.parties > MAX_MESH_PARTIES)
    throw new KeymootError(`A room with no coordinator seats at most ${MAX_MESH_PARTIES} holders.`);
  const weak = !settings.change && weakness(settings);
  if (weak) throw new KeymootError(weak);
}

function checked(proposal: Proposal): Proposal {
  const { settings, seats } = proposal;
  checkRoomSettings(settings);
  if (new Set(seats.map(({ id }) => id)).size !== seats.length || seats.length > settings.parties)
    throw new KeymootError('The host sent a malformed roster.');
  return proposal;
}

/** In a refresh or a reshare, each old holder who is needed has a seat that nobody else can take. */
function hasSpaceFor(id: PeerId, { parties, change }: Settings, seats: Proposal['seats']): boolean {
  const dealers = change ? holdersWho(change, 'stays', 'leaves') : [];
  const isNew = (one: PeerId): boolean => placeIn(dealers, signingKeyOf(one)) === 0;
  return !isNew(id) || seats.filter((seat) => isNew(seat.id)).length < parties - dealers.length;
}

const rosterOf = ({ seats }: Proposal): string => seats.map(({ id }) => id).join();

export interface SeatingOptions {
  readonly network: Network;
  readonly proposal: Proposal;
  /** Whether an attempt has begun with this roster. */
  readonly agreed?: boolean;
  /** Whether the proposal is from memory, so that the others may have moved on. */
  readonly remembered?: boolean;
  onChange(): void;
}

/**
 * Who has a seat. The first member who is present keeps the list, so that a room outlives the
 * person who opened it. Everyone passes on the latest list that they know of.
 */
export class Seating {
  proposal: Proposal;
  readonly #network: Network;
  readonly #onChange: () => void;
  readonly #removed = new Set<PeerId>();
  readonly #absences = new Map<PeerId, { over: boolean; timer: ReturnType<typeof setTimeout> }>();
  /** Those whom the last attempt's finding named, and those of them whom someone then removed. */
  #suspects: readonly PeerId[] = [];
  readonly #expelled = new Set<PeerId>();
  #isProved = false;
  #agreedRoster: string | undefined;
  #hasBeenAway: boolean;

  constructor({ network, proposal, agreed, remembered = false, onChange }: SeatingOptions) {
    this.proposal = checked(proposal);
    this.#network = network;
    this.#onChange = onChange;
    this.#hasBeenAway = remembered;
    if (agreed) this.agree();
  }

  get agreed(): boolean {
    return this.#agreedRoster === rosterOf(this.proposal);
  }

  /** Who keeps the list. Once it is agreed they only renumber it, and are shown as no host. */
  get keeper(): PeerId | undefined {
    return this.proposal.seats.find(({ id }) => !this.isAbsent(id))?.id;
  }

  get peers(): PeerId[] {
    return this.proposal.seats.map(({ id }) => id).filter((id) => id !== this.#network.self);
  }

  get isRemoved(): boolean {
    const { self, contacts } = this.#network;
    const hasRemovedUs = (id = ''): boolean => contacts.get(id)?.verdict === 'removed';
    if (this.#isProved && this.#suspects.includes(self)) return this.peers.some(hasRemovedUs);
    return !this.agreed && hasRemovedUs(this.keeper);
  }

  /** Our seat was given to someone else while we were away. */
  get isDisplaced(): boolean {
    const seated = this.peers.flatMap((id) => this.#network.contacts.get(id) ?? []);
    return (
      this.#hasBeenAway &&
      seated.some(({ verdict }) => verdict === 'full' || verdict === 'started') &&
      !seated.some(({ verdict, linked }) => verdict === 'admitted' || linked)
    );
  }

  isAbsent(id: PeerId): boolean {
    if (this.#expelled.has(id)) return true;
    const contact = this.#network.contacts.get(id);
    return id !== this.#network.self && (!contact || contact.gone || !!contact.otherVersion);
  }

  agree(): void {
    this.#agreedRoster = rosterOf(this.proposal);
    this.#suspects = [];
  }

  /** Lets anyone remove these holders, counted from 1, though they are present. */
  suspect(holders: readonly number[], isProved: boolean): void {
    this.#isProved = isProved;
    this.#suspects = holders.map((holder) => at(this.proposal.seats, holder - 1).id);
  }

  /** Before the roster is agreed, the host may remove anyone. After, anyone may free an absentee's seat. */
  mayRemove(id: PeerId): boolean {
    const { self } = this.#network;
    if (id !== self && this.#suspects.includes(id)) return true;
    return this.agreed ? this.isAbsent(id) : this.keeper === self && id !== self;
  }

  /** Turns a person out for good. */
  remove(id: PeerId): void {
    this.#removed.add(id);
  }

  /** Between attempts: brings the proposal up to date. `spent` says that its attempt has failed. */
  update(statuses: Statuses, spent: boolean): void {
    const before = this.proposal;
    if (this.#network.server === 'lost') this.#hasBeenAway = true;
    this.#expel(statuses);
    const highest = this.#follow(statuses);
    if (this.keeper === this.#network.self)
      this.#decide(statuses, highest, spent && this.proposal === before);
    this.#timeAbsences();
  }

  /** Once the ceremony runs, anyone may be the last member left to say so. */
  turnAway(): void {
    for (const { id } of this.#unseated()) this.#network.tell(id, 'started');
  }

  close(): void {
    for (const { timer } of this.#absences.values()) clearTimeout(timer);
  }

  /** An expelled holder counts as absent, so that one who kept the list keeps it no longer. */
  #expel(statuses: Statuses): void {
    for (const { id: asker } of this.proposal.seats) {
      // A cheater can make anyone look silent, so without proof each holder decides alone.
      if (!this.#isProved && asker !== this.#network.self) continue;
      const id = statuses.get(asker)?.release?.id;
      const isSuspect = id && id !== this.#network.self && this.#suspects.includes(id);
      if (!isSuspect || this.#suspects.includes(asker)) continue;
      this.#expelled.add(id);
      this.#removed.add(id);
    }
  }

  /** Takes up any later proposal that can be trusted, and gives the number of one that cannot. */
  #follow(statuses: Statuses): number {
    let highest = 0;
    for (const id of this.peers) {
      const offered = statuses.get(id)?.proposal;
      if (!offered || offered.attempt > MAX_ATTEMPT || !isLater(offered, this.proposal)) continue;
      const seatsUs = offered.seats.some((seat) => seat.id === this.#network.self);
      // While we were away anyone may have kept the list, but nobody has cause to change the settings.
      const trusted =
        id === this.keeper || (this.#hasBeenAway && haveSameSettings(offered, this.proposal));
      if (seatsUs && trusted) this.proposal = checked(offered);
      else highest = Math.max(highest, offered.attempt);
    }
    return highest;
  }

  #decide(statuses: Statuses, highest: number, spent: boolean): void {
    const { attempt, settings, seats: before } = this.proposal;
    const released = before
      .map(({ id }) => statuses.get(id)?.release)
      .filter((release) => release?.attempt === attempt && this.isAbsent(release.id));
    const unseated = this.#unseated();
    // Whoever comes back on another device, or from a terminal, has a new key and the old name.
    const isBackAnew = (id: PeerId): boolean =>
      this.isAbsent(id) &&
      before.some((seat) => seat.id === id && unseated.some(({ name }) => name === seat.name));
    const isFreed = (id: PeerId): boolean =>
      this.#removed.has(id) ||
      isBackAnew(id) ||
      released.some((release) => release?.id === id) ||
      (!this.agreed && this.#absences.get(id)?.over === true && this.isAbsent(id));
    const seats = before
      .filter(({ id }) => !isFreed(id))
      .map((seat) => {
        const session = statuses.get(seat.id)?.session ?? seat.session;
        return session === seat.session ? seat : { ...seat, session };
      });
    for (const id of this.#removed) this.#network.tell(id, 'removed');
    for (const { id, name } of unseated) {
      const hasSpace = hasSpaceFor(id, settings, seats);
      if (hasSpace) seats.push({ id, name });
      this.#network.tell(id, hasSpace ? 'admitted' : 'full');
    }
    const same = seats.length === before.length && seats.every((seat, i) => seat === before[i]);
    if (spent || !same || highest >= attempt)
      this.proposal = { attempt: Math.max(attempt, highest) + 1, settings, seats };
  }

  /** While we have no server ourselves, an absence says nothing of the absentee. */
  #timeAbsences(): void {
    const absent = this.peers.filter(
      (id) => this.#network.server === 'joined' && this.isAbsent(id),
    );
    for (const [id, { timer }] of this.#absences) {
      if (absent.includes(id)) continue;
      clearTimeout(timer);
      this.#absences.delete(id);
    }
    for (const id of absent.filter((id) => !this.#absences.has(id))) {
      const timer = setTimeout(() => {
        this.#absences.set(id, { over: true, timer });
        this.#onChange();
      }, SEAT_KEPT_MS);
      this.#absences.set(id, { over: false, timer });
    }
  }

  #unseated(): Contact[] {
    const { peers } = this;
    return [...this.#network.contacts.values()].filter(
      ({ id }) => !this.isAbsent(id) && !this.#removed.has(id) && !peers.includes(id),
    );
  }
}
