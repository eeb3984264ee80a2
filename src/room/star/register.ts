import type { Contact, Network, PeerId } from '../network.ts';
import { MAX_ATTEMPT, SEAT_KEPT_MS } from '../seating.ts';
import { Patience } from './patience.ts';
import type { Standing, StarProposal } from './star-messages.ts';

/** Who has a seat in a star. The coordinator alone keeps the list. */
export class Register {
  proposal: StarProposal;
  /** Whether an attempt has begun, after which a seat is freed only by hand. */
  agreed = false;
  readonly #network: Network;
  readonly #absences: Patience;
  readonly #banned = new Set<PeerId>();

  constructor(network: Network, proposal: StarProposal, onChange: () => void) {
    this.proposal = proposal;
    this.#network = network;
    this.#absences = new Patience(SEAT_KEPT_MS, onChange);
  }

  /** Counted from 1, or 0 for someone with no seat. */
  holderNumber(id: PeerId): number {
    return this.proposal.seats.findIndex((seat) => seat.id === id) + 1;
  }

  isAbsent(id: PeerId): boolean {
    const contact = this.#network.contacts.get(id);
    return !contact || contact.gone || !!contact.otherVersion;
  }

  /** One who is present cannot come back. */
  remove(id: PeerId): void {
    if (!this.isAbsent(id)) this.#banned.add(id);
    this.renumber(this.proposal.seats.filter((seat) => seat.id !== id));
  }

  /** Makes a new attempt, which everyone must accept afresh. */
  renumber(seats = this.proposal.seats, after = this.proposal.attempt): void {
    this.proposal = { ...this.proposal, attempt: after + 1, seats };
  }

  /** Between attempts: frees and fills seats. */
  update(standings: ReadonlyMap<PeerId, Standing>): void {
    const { attempt, settings, seats: before } = this.proposal;
    // While we have no server ourselves, an absence says nothing of the absentee.
    const isTimed = !this.agreed && this.#network.server === 'joined';
    this.#absences.watch(before.map(({ id }) => id).filter((id) => isTimed && this.isAbsent(id)));

    const unseated = this.#unseated();
    const seats = before.flatMap((seat) => {
      // Whoever comes back on another device, or from a terminal, has a new key and the old name.
      const isBackAnew = this.isAbsent(seat.id) && unseated.some(({ name }) => name === seat.name);
      if (isBackAnew || this.#absences.isOver(seat.id)) return [];
      const session = standings.get(seat.id)?.session ?? seat.session;
      return session === seat.session ? seat : { ...seat, session };
    });
    for (const { id, name, linked } of unseated) {
      const session = standings.get(id)?.session;
      if (linked && session && seats.length < settings.parties) seats.push({ id, name, session });
    }
    // A coordinator who crashed may have forgotten a number that a holder has used.
    const used = Math.max(
      ...seats
        .map(({ id }) => standings.get(id)?.reached?.attempt ?? 0)
        .filter((number) => number < MAX_ATTEMPT),
    );
    const same = seats.length === before.length && seats.every((seat, i) => seat === before[i]);
    if (!same || used >= attempt) this.renumber(seats, Math.max(attempt, used));
  }

  /** Tells everyone where they stand, and links to those who have a seat or could get one. */
  admit(hasStarted: boolean): void {
    const { seats, settings } = this.proposal;
    const refusal = hasStarted ? 'started' : seats.length === settings.parties ? 'full' : undefined;
    const unseated = this.#unseated().map(({ id }) => id);
    const admitted = [...seats.map(({ id }) => id), ...(refusal ? [] : unseated)];
    for (const id of admitted) this.#network.tell(id, 'admitted');
    for (const id of this.#banned) this.#network.tell(id, 'removed');
    if (refusal) for (const id of unseated) this.#network.tell(id, refusal);
    this.#network.want(admitted);
  }

  close(): void {
    this.#absences.close();
  }

  #unseated(): Contact[] {
    const seated = new Set(this.proposal.seats.map(({ id }) => id));
    return [...this.#network.contacts.values()].filter(
      ({ id }) => !seated.has(id) && !this.isAbsent(id) && !this.#banned.has(id),
    );
  }
}
