import { equalBytes, randomBytes, toBase64url } from '../../codec/bytes.ts';
import { explain, KeymootError } from '../../codec/error.ts';
import { decodeMessage, encodeMessage } from '../../codec/wire.ts';
import { Entrance } from '../entrance.ts';
import type { Contact, Network, PeerId } from '../network.ts';
import { Observable } from '../observable.ts';
import { reportOn } from '../report.ts';
import type { RoomOptions } from '../room.ts';
import type { Exclusion, RoomView } from '../room-view.ts';
import { checkRoomSettings } from '../seating.ts';
import { admissionOf, type Notice } from '../situation.ts';
import { SERVER_TROUBLE } from '../trouble.ts';
import { Part } from './part.ts';
import {
  type Bulletin,
  decodeFromHub,
  type FromHub,
  Mark,
  type Standing,
  type StarMemory,
  type StarProposal,
  starMemorySchema,
  type ToHub,
} from './star-messages.ts';
import { hearsay, lobbyOf, marked, noticeOf, offerOf, seatedIn } from './star-view.ts';

const SESSION_BYTES = 12;
const NO_BULLETIN: Bulletin = {
  state: 'lobby',
  settled: false,
  accepted: false,
  marks: new Uint8Array(),
};

/**
 * A holder's place in a star. All that it knows of the others is the coordinator's word, so it runs
 * only a roster that its own user has accepted, and the ceremony fails unless all run the same.
 */
export class SpokeRoom extends Observable<RoomView> {
  readonly #options: RoomOptions;
  readonly #network: Network;
  readonly #part: Part;
  readonly #session = toBase64url(randomBytes(SESSION_BYTES));
  #entrance: Entrance | undefined;
  /** The coordinator's latest, which may be later than the one that our part is in. */
  #proposal: StarProposal | undefined;
  #bulletin = NO_BULLETIN;
  /** The coordinator's visit that it came from. After a reload they may have another roster. */
  #informant: Contact | undefined;
  #own: Pick<Standing, 'accepted' | 'saved'> = {};
  #announced: Uint8Array | undefined;
  #hasSentKey = false;
  #remembered = '';

  constructor(options: RoomOptions) {
    super({ phase: 'joining' });
    this.#options = options;
    this.#network = options.openNetwork({
      onChange: this.#update,
      onLinked: () => {
        this.#announced = undefined;
        this.#hasSentKey = false;
        this.#part.relink();
      },
      onMessage: (peer, bytes) => this.#read(peer, decodeFromHub(bytes)),
    });
    this.#part = new Part({
      network: this.#network,
      startWorker: options.startWorker,
      send: (message) => this.#send(encodeMessage(message)),
      onChange: this.#update,
    });
    const memory = options.memory && decodeMessage(starMemorySchema, options.memory);
    this.#proposal = memory?.proposal;
    this.#own = { saved: memory?.saved };
    if (memory?.engaged) this.#part.resume(memory.proposal);
  }

  accept(offer: string): void {
    const view = this.view();
    if (view.phase === 'lobby' && view.offer === offer) this.#own.accepted = offer;
    this.#update();
  }

  /** Only the coordinator frees seats. */
  remove(): void {}

  stop(): void {
    this.#part.stop();
    this.#update();
  }

  markSaved(): void {
    this.#own.saved = this.#part.result?.key.fingerprint;
    this.#update();
  }

  report(): string[] {
    return reportOn(this.view(), this.#network, this.#notice());
  }

  leave(message = 'You have left the room.', why?: Exclusion): void {
    if (this.view().phase === 'closed') return;
    this.show({ phase: 'closed', message, ...why });
    this.#entrance?.close();
    this.#part.close();
    this.#network.close();
  }

  /** The network meets nobody but the host that the link names. */
  #read(hub: PeerId, message: FromHub | undefined): void {
    if (message?.kind === 'frame') {
      this.#part.deliver(message.frame);
      return;
    }
    try {
      if (!message) throw new KeymootError('The coordinator sent a malformed message.');
      if (message.kind === 'signatures') this.#part.pool = message.endorsements;
      else this.#follow(hub, message);
      this.#update();
    } catch (error) {
      this.leave(explain(error));
    }
  }

  #follow(hub: PeerId, { proposal, kept, bulletin }: Extract<FromHub, { kind: 'bulletin' }>): void {
    const { settings, coordinator } = proposal;
    const seats = [...(this.#proposal?.seats.slice(0, kept) ?? []), ...proposal.seats];
    checkRoomSettings(settings, true);
    this.#options.vet?.(settings);
    const isWellFormed =
      coordinator.id === hub &&
      new Set([hub, ...seats.map(({ id }) => id)]).size === seats.length + 1 &&
      seats.length <= settings.parties &&
      seats.length === bulletin.marks.length &&
      seats.some(({ id, name }) => id === this.#network.self && name === this.#options.name);
    if (!isWellFormed) throw new KeymootError('The coordinator sent a malformed roster.');
    this.#bulletin = bulletin;
    this.#informant = this.#network.contacts.get(hub);
    const latest = { ...proposal, seats };
    // The same object keeps its offer, which takes a hash of the whole roster.
    if (!equalBytes(encodeMessage(latest), encodeMessage(this.#proposal))) this.#proposal = latest;
  }

  /** Works out what follows from all that is known. Every event ends here. */
  readonly #update = (): void => {
    const { server, contacts } = this.#network;
    const { phase } = this.view();
    if (phase === 'closed' || server === 'connecting') return;
    try {
      if (phase === 'joining' && server !== 'joined' && server !== 'lost')
        throw new KeymootError(SERVER_TROUBLE[server]);
      const [hub] = contacts.values();
      const isRefused = hub?.verdict !== undefined && hub.verdict !== 'admitted';
      const proposal = this.#proposal;
      if (proposal) this.#takePart(proposal, isRefused);
      if (hub?.verdict === 'removed' && !this.#part.proposal) {
        this.leave('The coordinator has removed you from this room.', { removed: true });
        return;
      }
      if (isRefused && !this.#part.proposal) this.#proposal = undefined;
      this.#network.want(hub && !isRefused ? [hub.id] : []);
      this.#announce();
      this.show(this.#describe());
    } catch (error) {
      this.leave(explain(error));
    }
  };

  #takePart(proposal: StarProposal, isRefused: boolean): void {
    const part = this.#part;
    const { state } = this.#bulletin;
    if (this.#bulletin !== NO_BULLETIN) part.follow(proposal, this.#bulletin);
    part.update(isRefused);
    if (part.proposal || isRefused) return;
    part.prepare(proposal.settings);
    const isAccepted = this.#isOpen(proposal) && this.#own.accepted === offerOf(proposal)?.id;
    if (state === 'running' && this.#own.accepted && isAccepted) part.start(proposal);
  }

  /** No attempt is run twice, by this page or by one before a reload. */
  #isOpen({ attempt, seats }: StarProposal): boolean {
    const isNew = attempt > (this.#part.standing.reached?.attempt ?? 0);
    const isOurs = ({ id, session }: (typeof seats)[number]): boolean =>
      id === this.#network.self && session === this.#session;
    return isNew && seats.some(isOurs);
  }

  /** Tells the coordinator, and our own device, whatever has changed. */
  #announce(): void {
    const { result, standing: doing } = this.#part;
    if (result && !this.#hasSentKey) {
      this.#hasSentKey = true;
      this.#send(encodeMessage({ kind: 'made', publicKey: result.publicKey.text } satisfies ToHub));
    }
    const standing = { ...this.#own, ...doing, session: this.#session };
    const message = encodeMessage({ kind: 'standing', standing } satisfies ToHub);
    if (!this.#announced || !equalBytes(message, this.#announced)) this.#send(message);
    this.#announced = message;

    const proposal = this.#part.proposal ?? this.#proposal;
    const engaged = this.#part.proposal !== undefined;
    const { saved } = this.#own;
    const summary = [proposal?.attempt, engaged, saved].join();
    if (!proposal || summary === this.#remembered) return;
    this.#remembered = summary;
    this.#options.remember?.(encodeMessage({ proposal, engaged, saved } satisfies StarMemory));
  }

  #send(message: Uint8Array): void {
    for (const hub of this.#network.contacts.keys()) this.#network.send(hub, message);
  }

  /** What this device found for itself counts for more than what the coordinator says. */
  #notice(): Notice | undefined {
    const proposal = this.#proposal;
    const told = this.#bulletin.setback;
    if (!proposal) return undefined;
    const setback =
      this.#part.setback ?? (told && { ...told, reason: hearsay(proposal, told.reason) });
    return setback && noticeOf(proposal, setback);
  }

  #describe(): RoomView {
    const network = this.#network;
    const { result, progress, unsigned } = this.#part;
    const proposal = this.#part.proposal ?? this.#proposal;
    if (!proposal) {
      this.#entrance ??= new Entrance(network, this.#options.invitation, this.#update);
      // The seat comes in a bulletin, so this only says when there is no use in waiting.
      this.#entrance.findSeat(new Map());
      return this.#entrance.describe();
    }
    this.#entrance?.close();
    this.#entrance = undefined;

    const hub = network.contacts.get(proposal.coordinator.id);
    const linked = hub?.linked ?? false;
    const marks = this.#marks(proposal, linked);
    const seated = seatedIn(network, proposal, marks, this.#bulletin.accepted);
    if (result) return { phase: 'save', ...seated, result };
    if (this.#part.proposal) {
      // After a reload, the store has yet to say whether anything is left of the attempt.
      if (!unsigned && this.view().phase === 'joining') return { phase: 'joining' };
      const waitingFor = unsigned ?? marked(marks, Mark.late);
      return {
        phase: 'ceremony',
        ...seated,
        ...admissionOf(network, []),
        progress,
        waitingFor,
        awaitingSignatures: !!unsigned,
      };
    }
    const { state, settled } = this.#bulletin;
    const isSettled = linked && hub === this.#informant && state === 'lobby' && settled;
    const isOpen = isSettled && this.#isOpen(proposal);
    return lobbyOf(network, proposal, seated, { isOpen, notice: this.#notice() });
  }

  /** The coordinator's marks, where they are about this roster and key, with our own put right. */
  #marks(proposal: StarProposal, linked: boolean): Uint8Array {
    const { accepted, saved } = this.#own;
    const { marks, fingerprint } = this.#bulletin;
    const ours = this.#part.result?.key.fingerprint;
    const believed = fingerprint === ours ? ~0 : ~Mark.saved;
    const isCurrent = proposal.attempt === this.#proposal?.attempt;
    const own =
      (linked ? 0 : Mark.unlinked) |
      (accepted && accepted === offerOf(proposal)?.id ? Mark.accepted : 0) |
      (ours && saved === ours ? Mark.saved : 0);
    return Uint8Array.from(proposal.seats, ({ id }, i) => {
      const told = isCurrent ? (marks[i] ?? 0) & believed : 0;
      return id === this.#network.self ? own | (told & Mark.late) : told;
    });
  }
}
