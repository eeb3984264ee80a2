import { equalBytes } from '../../codec/bytes.ts';
import { explain } from '../../codec/error.ts';
import { type Failure, reportedBy, withNames } from '../../codec/failure.ts';
import { decodeMessage, encodeMessage } from '../../codec/wire.ts';
import { sharesIdIn } from '../../keys/facts.ts';
import type { Settings } from '../../keys/terms.ts';
import { RoomClosed } from '../../net/closure.ts';
import type { Network, PeerId } from '../../net/network.ts';
import { AttemptRunner } from '../attempt-runner.ts';
import { Entrance } from '../entrance.ts';
import { RoomHandle, type RoomOptions } from '../room-handle.ts';
import {
  decodeRoomMessage,
  type Memory,
  memorySchema,
  type Proposal,
  partyIn,
  type RoomMessage,
  type Status,
  seatsInTurn,
} from '../room-messages.ts';
import type { LastFailure, RoomView } from '../room-view.ts';
import { checkRoomSettings } from '../seat-rules.ts';
import { viewOf } from './mesh-view.ts';
import { watchMesh } from './mesh-watch.ts';
import { Seating, type SeatingOptions } from './seating.ts';

/** One person's place in a room: lobby, ceremony, and saving; back to the lobby on a failure. */
export class MeshRoom extends RoomHandle {
  readonly #options: RoomOptions;
  protected readonly network: Network;
  readonly #runner: AttemptRunner<Proposal>;
  readonly #statuses = new Map<PeerId, Status>();
  #entrance: Entrance | undefined;
  #seating: Seating | undefined;
  #own: Pick<Status, 'release' | 'stopped' | 'saved'> = {};
  #announced: Uint8Array = new Uint8Array();
  #remembered: Uint8Array = new Uint8Array();
  #lastFailure: LastFailure | undefined;

  constructor(options: RoomOptions) {
    super();
    const { settings, name, startWorker } = options;
    if (settings) checkRoomSettings(settings);
    this.#options = options;
    const network = options.openNetwork({
      onChange: this.update,
      onLinked: (peer) => {
        this.#send(peer, { kind: 'status', status: this.#status() });
        this.#runner.attempt?.relink(peer);
      },
      onMessage: (peer, bytes) => this.#read(peer, decodeRoomMessage(bytes)),
    });
    this.network = network;
    this.#runner = new AttemptRunner({
      network,
      startWorker,
      sendFrame: (to, frame) => this.#send(to, { kind: 'frame', frame }),
      onChange: this.update,
    });
    const memory = options.memory && decodeMessage(memorySchema, options.memory);
    if (memory) {
      this.#sit({ ...memory, remembered: true });
      this.#own = { saved: memory.saved };
      this.attempts = memory.attempts ?? 0;
      if (memory.engaged) this.#runner.resume(memory.proposal);
    } else if (settings) {
      this.#sit({ proposal: { attempt: 1, settings, seats: [{ id: network.self, name }] } });
    }
  }

  override remove(id: PeerId): void {
    const seating = this.#seating;
    if (this.view().phase !== 'lobby' || !seating?.mayRemove(id)) return;
    if (!seating.isAbsent(id)) seating.remove(id);
    this.#say({ release: { attempt: seating.proposal.attempt, id } });
  }

  stop(): void {
    this.#runner.stop();
  }

  override markSaved(): void {
    const { result } = this.#runner;
    if (result) this.#say({ saved: sharesIdIn(result.key) });
  }

  protected close(): void {
    this.#entrance?.close();
    this.#seating?.close();
    this.#runner.close();
  }

  #say(news: Partial<Status>): void {
    this.#own = { ...this.#own, ...news };
    this.update();
  }

  #read(peer: PeerId, message: RoomMessage | undefined): void {
    if (message?.kind === 'frame') {
      this.#runner.deliver(peer, message.frame);
      return;
    }
    if (message) {
      this.#statuses.set(peer, message.status);
    } else if (this.#seating?.peers.includes(peer)) {
      this.#runner.attempt?.drop(peer, 'malformed');
      const { proposal } = this.#seating;
      this.#note(proposal, { code: 'malformed', culprit: partyIn(proposal, peer) });
    }
    this.update();
  }

  protected lastFailure(): LastFailure | undefined {
    return this.#lastFailure;
  }

  protected override needsServer(): boolean {
    return !this.#seating || super.needsServer();
  }

  protected advance(): void {
    if (!this.#seating) this.#seekSeat();
    if (this.#seating) this.#vet(this.#seating.proposal.settings);
    if (this.#seating) this.#updateSeated(this.#seating);
    if (this.#seating?.isRemoved || this.#entrance?.verdict === 'removed') {
      throw new RoomClosed({ code: 'removed', by: 'host' });
    }
    this.network.want((this.#seating ?? this.#entrance)?.peers ?? []);
    this.#announce();
    this.show(this.#describe());
  }

  #seekSeat(): void {
    this.#entrance ??= new Entrance(this.network, this.#options.invitation, this.update);
    const proposal = this.#entrance.findSeat(this.#statuses);
    if (!proposal) return;
    this.#entrance.close();
    this.#entrance = undefined;
    this.#sit({ proposal });
  }

  #sit(options: Omit<SeatingOptions, 'network' | 'onChange'>): void {
    this.#seating = new Seating({ ...options, network: this.network, onChange: this.update });
  }

  #vet(settings: Settings): void {
    try {
      this.#options.vet?.(settings);
    } catch (error) {
      throw new RoomClosed({ code: 'unfit', message: explain(error) });
    }
  }

  #updateSeated(seating: Seating): void {
    watchMesh(this.#runner, this.network, this.#statuses);
    const failed = this.#runner.settle();
    if (failed) {
      const { failure, signed, suspects = [], evidence } = failed;
      this.#note(seating.proposal, failure, { signed, evidence });
      seating.suspect(suspects, evidence !== undefined);
      this.accepted = undefined;
      this.#own = { stopped: { attempt: seating.proposal.attempt, failure, signed } };
    }
    if (this.#runner.proposal) {
      seating.turnAway(this.#runner.result !== undefined);
    } else if (seating.isDisplaced) {
      seating.close();
      this.#seating = undefined;
      this.#seekSeat();
    } else {
      this.#updateLobby(seating);
    }
  }

  #updateLobby(seating: Seating): void {
    const statuses = this.#everyStatus();
    const { proposal } = seating;
    const witness = proposal.seats.find(
      ({ id }) => statuses.get(id)?.stopped?.attempt === proposal.attempt,
    );
    const stopped = witness && statuses.get(witness.id)?.stopped;
    if (stopped && !this.#lastFailure)
      this.#note(proposal, reportedBy(partyIn(proposal, witness.id), stopped.failure));
    seating.update(statuses, stopped !== undefined);
    this.#runner.prepare(seating.proposal.settings);

    const view = this.#describe();
    if (view.phase !== 'lobby' || !view.offer) return;
    if (view.members.every(({ accepted, unlinked }) => accepted && unlinked.length === 0)) {
      seating.agree();
      this.#lastFailure = undefined;
      this.#runner.start(seating.proposal);
    }
  }

  #note(proposal: Proposal, failure: Failure, more?: Partial<LastFailure>): void {
    // A cheater must not be able to clear the evidence from the screen with some lesser fault.
    if (this.#lastFailure?.evidence) return;
    this.#lastFailure = { ...withNames(failure, seatsInTurn(proposal)), ...more };
  }

  #status(): Status {
    const links = (this.#seating?.peers ?? []).flatMap((to) => {
      const contact = this.network.contacts.get(to);
      return contact?.linked ? [{ to, via: contact.via }] : [];
    });
    return {
      ...this.#own,
      accepted: this.accepted,
      session: this.session,
      proposal: this.#seating?.proposal,
      links,
      engaged: this.#runner.proposal !== undefined,
      signatures: this.#runner.signatures,
    };
  }

  #everyStatus(): Map<PeerId, Status> {
    return new Map(this.#statuses).set(this.network.self, this.#status());
  }

  /** Tells the others, and our own device, whatever has changed. */
  #announce(): void {
    const status = this.#status();
    const message = encodeMessage({ kind: 'status', status } satisfies RoomMessage);
    if (equalBytes(message, this.#announced) || !this.#seating) return;
    this.#announced = message;
    for (const { to } of status.links) this.network.send(to, message);

    const { proposal, agreed } = this.#seating;
    const { engaged, saved } = status;
    const { attempts } = this;
    const memory = encodeMessage({ proposal, agreed, attempts, engaged, saved } satisfies Memory);
    if (!equalBytes(memory, this.#remembered)) this.#options.remember?.(memory);
    this.#remembered = memory;
  }

  #send(peer: PeerId, message: RoomMessage): void {
    this.network.send(peer, encodeMessage(message));
  }

  #describe(): RoomView {
    if (!this.#seating) return this.#entrance?.describe() ?? { phase: 'joining' };
    const runner = this.#runner;
    // After a reload, the store has yet to say whether anything is left of the attempt.
    const isResuming = runner.recovery && !runner.signatures;
    if (isResuming && this.view().phase === 'joining') return { phase: 'joining' };
    return viewOf({
      network: this.network,
      seating: this.#seating,
      statuses: this.#everyStatus(),
      runner,
      lastFailure: this.#lastFailure,
    });
  }
}
