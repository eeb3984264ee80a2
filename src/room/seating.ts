import { checkSettings, MAX_MESH_PARTIES, type Settings } from '../ceremony/terms.ts';
import { weakness } from '../ceremony/trust.ts';
import { KeymootError } from '../codec/error.ts';
import type { Invitation } from './invitation.ts';
import { type Contact, type Network, type PeerId, signingKeyOf } from './network.ts';
import type { Verdict } from './notes.ts';
import type { Proposal, Status } from './room-messages.ts';

/** Refuses what the create page would not offer, in case the host's page is not that page. */
export function checkRoomSettings(settings: Settings): void {
  checkSettings(settings, false);
  if (settings.parties > MAX_MESH_PARTIES)
    throw new KeymootError(`A room seats at most ${MAX_MESH_PARTIES} holders.`);
  const weak = weakness(settings);
  if (weak) throw new KeymootError(weak);
}

/**
 * Who has a seat. The first member who is still present is the host, so that a room outlives the
 * person who opened it. The host decides, and the others follow its proposal.
 */
export class Seating {
  proposal: Proposal | undefined;
  readonly #network: Network;
  readonly #invitation: Invitation;
  readonly #removed = new Set<PeerId>();
  readonly #told = new Map<PeerId, Verdict>();
  #host: PeerId | undefined;

  constructor(network: Network, invitation: Invitation) {
    this.#network = network;
    this.#invitation = invitation;
  }

  get isHost(): boolean {
    return this.#host === this.#network.self;
  }

  /** What the host last said about our seat. */
  get verdict(): Verdict | undefined {
    return this.#host ? this.#network.contacts.get(this.#host)?.verdict : undefined;
  }

  /** Everyone to whom we should have a link. */
  get peers(): PeerId[] {
    if (this.proposal)
      return this.proposal.seats.map(({ id }) => id).filter((id) => id !== this.#network.self);
    return this.#host && this.verdict === 'admitted' ? [this.#host] : [];
  }

  open(settings: Settings, name: string): void {
    this.#host = this.#network.self;
    this.proposal = { attempt: 1, settings, seats: [{ id: this.#host, name }] };
  }

  /** For a newcomer: listens to the host that the link names or, if they are absent, a stand-in. */
  findHost(acceptStandIn: boolean): void {
    const present = this.#present();
    const named = present.find(({ id }) => this.#invitation.isHost(signingKeyOf(id)));
    const standIn =
      present.find(({ verdict }) => verdict === 'admitted') ??
      present.find(({ verdict }) => verdict);
    this.#host = (named ?? (acceptStandIn ? standIn : undefined))?.id;
  }

  /** Between attempts: brings the proposal up to date. `spent` says that its attempt has failed. */
  update(statuses: ReadonlyMap<PeerId, Status>, spent: boolean): void {
    const current = this.proposal;
    if (current) this.#host = current.seats.find(({ id }) => !this.#hasLeft(id))?.id;
    if (current && this.isHost) this.#decide(current, spent);
    else if (this.#host) this.#follow(statuses.get(this.#host)?.proposal);
  }

  /** Once the ceremony runs, anyone may be the last member left to say so. */
  turnAway(): void {
    for (const { id } of this.#unseated()) this.#tell(id, 'started');
  }

  remove(id: PeerId): void {
    if (!this.isHost || id === this.#network.self) return;
    this.#removed.add(id);
    this.#tell(id, 'removed');
  }

  #decide(current: Proposal, spent: boolean): void {
    const seats = current.seats.filter(({ id }) => !this.#hasLeft(id));
    for (const { id, name } of this.#unseated()) {
      const hasSpace = seats.length < current.settings.parties;
      if (hasSpace) seats.push({ id, name });
      this.#tell(id, hasSpace ? 'admitted' : 'full');
    }
    const same =
      seats.length === current.seats.length && seats.every((seat, i) => seat === current.seats[i]);
    if (spent || !same) this.proposal = { ...current, attempt: current.attempt + 1, seats };
  }

  #follow(offered: Proposal | undefined): void {
    const ids = offered?.seats.map(({ id }) => id) ?? [];
    if (!offered || !ids.includes(this.#network.self)) return;
    // A new host may have missed the last proposal of the old one, and so reuse its number.
    const current = this.proposal;
    if (current && current.seats[0]?.id === this.#host && offered.attempt <= current.attempt)
      return;
    checkRoomSettings(offered.settings);
    if (
      ids[0] !== this.#host ||
      new Set(ids).size !== ids.length ||
      ids.length > offered.settings.parties
    ) {
      throw new KeymootError('The host sent a malformed roster.');
    }
    this.proposal = offered;
  }

  #tell(id: PeerId, verdict: Verdict): void {
    if (this.#told.get(id) !== verdict) this.#network.tell(id, verdict);
    this.#told.set(id, verdict);
  }

  #hasLeft(id: PeerId): boolean {
    return this.#removed.has(id) || (this.#network.contacts.get(id)?.gone ?? false);
  }

  #present(): Contact[] {
    return [...this.#network.contacts.values()].filter(({ id }) => !this.#hasLeft(id));
  }

  #unseated(): Contact[] {
    return this.#present().filter(({ id }) => !this.proposal?.seats.some((seat) => seat.id === id));
  }
}
