import { RoomClosed } from '../net/closure.ts';
import type { Invitation } from '../net/invitation.ts';
import { type Contact, type Network, type PeerId, signingKeyOf } from '../net/network.ts';
import { isTurnedAway, type Verdict } from '../net/signalling-messages.ts';
import type { Proposal, Statuses } from './room-messages.ts';
import type { RoomView } from './room-view.ts';

/** How long the host that the link names has to say hello, before a stand-in will do. */
const HOST_GRACE_MS = 2_000;
/** How long a newcomer waits to be let in, which includes making one WebRTC link. */
const ENTRY_TIMEOUT_MS = 45_000;
/** By now a link would have been made. */
const SLOW_MS = 10_000;
/** A seat is ours but no link leads to it. Another holder may yet arrive, and pass messages on. */
const UNLINKED_TIMEOUT_MS = 5 * 60_000;
/** More than a room has seats. */
const MAX_TRIED = 32;

/** A newcomer's way to a seat. It listens to the host that the link names or, failing them, anyone. */
export class Entrance {
  readonly #network: Network;
  readonly #invitation: Invitation;
  readonly #onChange: () => void;
  #timers: ReturnType<typeof setTimeout>[] = [];
  /** How long things have stood as they do, to the last of the limits above. */
  #waitedMs = 0;
  #standing = '';

  constructor(network: Network, invitation: Invitation, onChange: () => void) {
    this.#network = network;
    this.#invitation = invitation;
    this.#onChange = onChange;
  }

  get verdict(): Verdict | undefined {
    return this.#judge()?.verdict;
  }

  /** Everyone to whom we should have a link. The rest are a way round, if none leads to the host. */
  get peers(): PeerId[] {
    const judge = this.#judge();
    if (judge && judge.verdict !== 'admitted') return [];
    const others = this.#waitedMs >= HOST_GRACE_MS ? this.#present().slice(0, MAX_TRIED) : [];
    return [...(judge ? [judge] : []), ...others].map(({ id }) => id);
  }

  /** A proposal that seats us, once there is one. Throws if there is no use in waiting. */
  findSeat(statuses: Statuses): Proposal | undefined {
    const { self, server } = this.#network;
    this.#time(`${server} ${this.verdict}`);
    const trusted = this.#trusted();
    const offered = trusted
      .map(({ id, linked }) => (linked ? statuses.get(id)?.proposal : undefined))
      .find((proposal) => proposal?.seats.some(({ id }) => id === self));
    if (offered) return offered;
    const [first] = trusted;
    if (first?.otherVersion && trusted.every((contact) => contact.otherVersion))
      throw new RoomClosed({
        code: 'other-version',
        name: first.name,
        version: first.otherVersion,
      });
    if (!this.verdict && server === 'joined' && this.#waitedMs >= ENTRY_TIMEOUT_MS)
      throw new RoomClosed({ code: 'expired' });
    if (server === 'lost' && this.#waitedMs >= ENTRY_TIMEOUT_MS)
      throw new RoomClosed({ code: 'lost' });
    if (this.verdict === 'admitted' && this.#waitedMs >= UNLINKED_TIMEOUT_MS)
      throw new RoomClosed({ code: 'no-link', by: 'host' });
    return undefined;
  }

  describe(): RoomView {
    const { verdict, name } = this.#judge() ?? {};
    if (isTurnedAway(verdict)) return { phase: 'outside', why: verdict };
    if (this.#network.server === 'lost') return { phase: 'joining', serverLost: true };
    return { phase: 'joining', unreachable: this.#waitedMs >= SLOW_MS ? name : undefined };
  }

  close(): void {
    for (const timer of this.#timers) clearTimeout(timer);
  }

  /** Starts the clock again on any news, so that a long wait outside uses up no other patience. */
  #time(standing: string): void {
    if (standing === this.#standing) return;
    this.close();
    this.#standing = standing;
    this.#waitedMs = Math.min(this.#waitedMs, HOST_GRACE_MS);
    this.#timers = [HOST_GRACE_MS, SLOW_MS, ENTRY_TIMEOUT_MS, UNLINKED_TIMEOUT_MS].map((ms) =>
      setTimeout(() => {
        this.#waitedMs = ms;
        this.#onChange();
      }, ms),
    );
  }

  /** Whose word on our seat counts. The named host may have come back to a room that another runs. */
  #judge(): Contact | undefined {
    const heard = this.#waitedMs >= HOST_GRACE_MS ? this.#present() : this.#trusted();
    const standIns = heard.filter(({ verdict }) => verdict && verdict !== 'removed');
    return (
      this.#trusted().find(({ verdict }) => verdict === 'removed') ??
      standIns.find(({ verdict }) => verdict === 'admitted') ??
      standIns[0]
    );
  }

  #trusted(): Contact[] {
    const present = this.#present();
    const named = present.filter(({ id }) => this.#invitation.isHost(signingKeyOf(id)));
    return named.length > 0 || this.#waitedMs < HOST_GRACE_MS ? named : present;
  }

  #present(): Contact[] {
    return [...this.#network.contacts.values()].filter(({ gone }) => !gone);
  }
}
