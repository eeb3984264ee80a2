import { type Settings, termsHash } from '../ceremony/terms.ts';
import { explain, KeymootError } from '../codec/error.ts';
import { encodeMessage } from '../codec/wire.ts';
import { safetyWords } from '../identity/comparing.ts';
import { holderLabel } from '../identity/roster.ts';
import { Attempt } from './attempt.ts';
import type { Invitation } from './invitation.ts';
import type { Network, OpenNetwork, PeerId } from './network.ts';
import { Observable } from './observable.ts';
import {
  decodeRoomMessage,
  MAX_REASON_LENGTH,
  type Proposal,
  proposalId,
  type RoomMessage,
  type Status,
  termsOf,
} from './room-messages.ts';
import type { Member, RoomView } from './room-view.ts';
import type { SeatWorker } from './seat-worker.ts';
import { checkRoomSettings, Seating } from './seating.ts';
import { ENTRY_TIMEOUT_MS, noConnectionTo, SERVER_TROUBLE } from './trouble.ts';

/** How long the host that the link names has to say hello, before a stand-in will do. */
const HOST_GRACE_MS = 2_000;
/** A member who starts first sends one message, and an acknowledgement if a link is rebuilt. */
const MAX_EARLY_FRAMES = 4;

const MAY_HAVE_FINISHED =
  'Others may still have finished that key, so your share of it is kept on this device.';

export interface RoomOptions {
  readonly name: string;
  readonly invitation: Invitation;
  /** Given by whoever opens the room. */
  readonly settings?: Settings;
  readonly openNetwork: OpenNetwork;
  /** Starts a worker for one attempt. It is called early, so that the worker is warm in time. */
  startWorker(settings: Settings): SeatWorker;
}

/** One person's place in a room: lobby, ceremony, and saving; back to the lobby on a failure. */
export class Room extends Observable<RoomView> {
  readonly #options: RoomOptions;
  readonly #network: Network;
  readonly #seating: Seating;
  readonly #statuses = new Map<PeerId, Status>();
  readonly #earlyFrames = new Map<PeerId, Uint8Array[]>();
  readonly #timers: ReturnType<typeof setTimeout>[] = [];
  #own: Omit<Status, 'links' | 'proposal'> = {};
  #announced = '';
  #graceOver = false;
  #worker: SeatWorker | undefined;
  #attempt: Attempt | undefined;
  #setback: string | undefined;

  constructor(options: RoomOptions) {
    super({ phase: 'joining' });
    if (options.settings) checkRoomSettings(options.settings);
    this.#options = options;
    this.#network = options.openNetwork({
      onChange: () => this.#update(),
      onLinked: (peer) => {
        this.#send(peer, { kind: 'status', status: this.#status() });
        this.#attempt?.relink(peer);
      },
      onMessage: (peer, bytes) => this.#read(peer, decodeRoomMessage(bytes)),
    });
    this.#seating = new Seating(this.#network, options.invitation);
    if (options.settings) this.#seating.open(options.settings, options.name);
  }

  /** Takes the lobby's `offer`, so that a click never accepts a roster that has since changed. */
  accept(offer: string): void {
    const view = this.view();
    if (view.phase !== 'lobby' || view.offer !== offer) return;
    this.#own = { ...this.#own, accepted: offer };
    this.#update();
  }

  remove(member: PeerId): void {
    if (this.view().phase === 'lobby') this.#seating.remove(member);
    this.#update();
  }

  stop(): void {
    this.#attempt?.stop();
  }

  /** Call only once the saved share file has been loaded back and checked. */
  markSaved(): void {
    const ending = this.#attempt?.ending;
    if (ending?.ok) this.#own = { ...this.#own, saved: ending.key.fingerprint };
    this.#update();
  }

  leave(message = 'You have left the room.'): void {
    if (this.view().phase === 'closed') return;
    this.show({ phase: 'closed', message });
    for (const timer of this.#timers) clearTimeout(timer);
    this.#attempt?.stop();
    this.#worker?.end();
    this.#network.close();
  }

  #read(peer: PeerId, message: RoomMessage | undefined): void {
    if (message?.kind === 'frame') {
      if (this.#attempt) this.#attempt.deliver(peer, message.frame);
      else
        this.#earlyFrames.set(
          peer,
          [...(this.#earlyFrames.get(peer) ?? []), message.frame].slice(-MAX_EARLY_FRAMES),
        );
      return;
    }
    if (message) {
      this.#statuses.set(peer, message.status);
    } else {
      this.#attempt?.drop(peer, 'sent a malformed message');
      this.#setback = `${this.#network.contacts.get(peer)?.name} sent a malformed message.`;
    }
    this.#update();
  }

  /** Works out what follows from all that is known. Every event ends here. */
  #update(): void {
    if (this.view().phase === 'closed') return;
    try {
      this.#attempt?.watch(this.#statuses);
      this.#retireFailedAttempt();
      if (!this.#seating.proposal) this.#seekSeat();
      if (this.#attempt) this.#seating.turnAway();
      else this.#updateLobby();
      this.#announce();
      this.show(this.#describe());
    } catch (error) {
      this.leave(explain(error));
    }
  }

  #seekSeat(): void {
    const { server } = this.#network;
    if (server === 'connecting') return;
    if (server !== 'joined') throw new KeymootError(SERVER_TROUBLE[server]);
    this.#seating.findHost(this.#graceOver);
    if (this.#timers.length > 0) return;
    const endGrace = (): void => {
      this.#graceOver = true;
      this.#update();
    };
    this.#timers.push(
      setTimeout(endGrace, HOST_GRACE_MS),
      setTimeout(() => this.#giveUpEntry(), ENTRY_TIMEOUT_MS),
    );
  }

  #giveUpEntry(): void {
    if (this.#seating.proposal) return;
    if (this.view().phase === 'outside') {
      this.#timers.push(setTimeout(() => this.#giveUpEntry(), ENTRY_TIMEOUT_MS));
    } else {
      this.leave(this.#seating.verdict ? noConnectionTo('the host') : SERVER_TROUBLE.expired);
    }
  }

  #updateLobby(): void {
    const { server } = this.#network;
    const neverOpened =
      this.view().phase === 'joining' && server !== 'connecting' && server !== 'joined';
    if (neverOpened) throw new KeymootError(SERVER_TROUBLE[server]);
    if (this.#seating.verdict === 'removed')
      throw new KeymootError('The host has removed you from this room.');
    const report = this.#failureReport();
    this.#setback ??= report;
    this.#seating.update(this.#statuses, report !== undefined);
    this.#network.want(this.#seating.peers);

    const { proposal } = this.#seating;
    if (!proposal) return;
    this.#worker ??= this.#options.startWorker(proposal.settings);
    const agreed = this.#members(proposal).every(
      ({ accepted, unlinked }) => accepted && unlinked.length === 0,
    );
    if (agreed && this.#isOpenToAccept(proposal)) this.#start(proposal, this.#worker);
  }

  #start(proposal: Proposal, worker: SeatWorker): void {
    this.#worker = undefined;
    this.#setback = undefined;
    this.#attempt = new Attempt({
      proposal,
      worker,
      network: this.#network,
      sendFrame: (to, frame) => this.#send(to, { kind: 'frame', frame }),
      onChange: () => this.#update(),
    });
    for (const [peer, frames] of this.#earlyFrames) {
      for (const frame of frames) this.#attempt.deliver(peer, frame);
    }
    this.#earlyFrames.clear();
  }

  #retireFailedAttempt(): void {
    const ending = this.#attempt?.ending;
    const { proposal } = this.#seating;
    if (!ending || ending.ok || !proposal) return;
    this.#attempt = undefined;
    this.#setback = ending.signed ? `${ending.reason} ${MAY_HAVE_FINISHED}` : ending.reason;
    this.#own = {
      stopped: { attempt: proposal.attempt, reason: ending.cause.slice(0, MAX_REASON_LENGTH) },
    };
  }

  /** What some member says went wrong with the present proposal's attempt. */
  #failureReport(): string | undefined {
    const { proposal } = this.#seating;
    for (const [i, { id }] of proposal?.seats.entries() ?? []) {
      const stopped = this.#statusOf(id)?.stopped;
      if (!proposal || stopped?.attempt !== proposal.attempt) continue;
      return `${holderLabel(termsOf(proposal).roster, i + 1)} reports: ${stopped.reason}`;
    }
    return undefined;
  }

  #isOpenToAccept({ seats, settings }: Proposal): boolean {
    return seats.length === settings.parties && this.#failureReport() === undefined;
  }

  #status(): Status {
    const { isHost, proposal, peers } = this.#seating;
    const links = peers.filter((id) => this.#network.contacts.get(id)?.linked);
    return { ...this.#own, links, proposal: isHost ? proposal : undefined };
  }

  #statusOf(id: PeerId): Status | undefined {
    return id === this.#network.self ? this.#status() : this.#statuses.get(id);
  }

  #announce(): void {
    const status = this.#status();
    const text = JSON.stringify(status);
    if (text === this.#announced) return;
    this.#announced = text;
    for (const peer of status.links) this.#send(peer, { kind: 'status', status });
  }

  #send(peer: PeerId, message: RoomMessage): void {
    this.#network.send(peer, encodeMessage(message));
  }

  #members(proposal: Proposal): Member[] {
    const offer = proposalId(proposal);
    const ending = this.#attempt?.ending;
    const statuses = new Map(proposal.seats.map(({ id }) => [id, this.#statusOf(id)]));
    // One end's word is enough while the other cannot be heard from here.
    const areLinked = (a: PeerId, b: PeerId): boolean => {
      const claims = [statuses.get(a)?.links.includes(b), statuses.get(b)?.links.includes(a)];
      return claims.includes(true) && !claims.includes(false);
    };
    return proposal.seats.map(({ id, name }, i) => {
      const status = statuses.get(id);
      return {
        id,
        name,
        isSelf: id === this.#network.self,
        isHost: i === 0,
        gone: this.#network.contacts.get(id)?.gone ?? false,
        unlinked: [...statuses.keys()].filter((other) => other !== id && !areLinked(id, other)),
        accepted: status?.accepted === offer,
        saved: ending?.ok === true && status?.saved === ending.key.fingerprint,
        stopped: status?.stopped?.attempt === proposal.attempt,
      };
    });
  }

  #describe(): RoomView {
    const { proposal, verdict } = this.#seating;
    if (!proposal || this.#network.server === 'connecting') {
      return verdict === 'full' || verdict === 'started'
        ? { phase: 'outside', why: verdict }
        : { phase: 'joining' };
    }
    const seated = { settings: proposal.settings, members: this.#members(proposal) };
    if (this.#attempt) {
      const { ending, progress, waitingFor } = this.#attempt;
      if (ending?.ok) return { phase: 'save', ...seated, result: ending };
      return { phase: 'ceremony', ...seated, progress, waitingFor };
    }
    const isFull = proposal.seats.length === proposal.settings.parties;
    return {
      phase: 'lobby',
      ...seated,
      link: this.#network.link,
      crossesNetworks: this.#network.crossesNetworks,
      serverLost: this.#network.server !== 'joined',
      safetyWords: isFull ? safetyWords(termsHash(termsOf(proposal))) : undefined,
      offer: this.#isOpenToAccept(proposal) ? proposalId(proposal) : undefined,
      setback: this.#setback,
    };
  }
}
