import type { ExchangeKey } from '../identity/sealing.ts';
import type { LinkListener, PeerLink } from './link.ts';
import type { Contact, PeerId } from './network.ts';
import type { Hello, Signal, Verdict } from './signalling-messages.ts';
import { Tunnel } from './tunnel.ts';
import { APP_VERSION } from './version.ts';

const RETRY_MS = 1_000;
/** How long a first direct link may take, before a way through another peer will do. */
const DETOUR_AFTER_MS = 4_000;
/** Of the mesh's pulse, which leaves a peer three beats to answer a ping. */
const SILENT_BEATS = 5;
/** An offer and its candidates, held until we learn that their author has a seat. */
const MAX_EARLY_SIGNALS = 64;

/** What a peer needs of its mesh. */
export interface PeerHost {
  readonly self: PeerId;
  readonly exchangeKey: ExchangeKey;
  openLink(initiator: boolean, listener: LinkListener): PeerLink;
  signal(peer: Peer, generation: number, signal: Signal): void;
  onPacket(peer: Peer, packet: Uint8Array): void;
  onOpen(peer: Peer): void;
  onChange(): void;
}

/** One visit of one person, and the direct link that is kept up for as long as it is wanted. */
export class Peer implements Contact {
  readonly id: PeerId;
  readonly name: string;
  readonly otherVersion: string | undefined;
  /** Made afresh for each visit, so it also tells a reload from a reconnection. */
  readonly exchangeKey: Uint8Array;
  verdict: Verdict | undefined;
  /** What we last said about their having a seat, to their present socket. */
  told: Verdict | undefined;
  /** How the server reaches them, while it does. */
  socket: string | undefined;
  via: PeerId | undefined;
  left = false;
  leftForGood = false;
  /** How many beats of the pulse have passed since they were last heard over a link. */
  quietBeats = 0;
  wanted = false;
  mayDetour = false;
  /** Those to whom they say that they have a direct link. */
  neighbours: readonly PeerId[] = [];
  readonly #host: PeerHost;
  #link: PeerLink | undefined;
  #tunnel: Tunnel | undefined;
  #generation = 0;
  #earlySignals: Signal[] = [];
  #retryTimer: ReturnType<typeof setTimeout> | undefined;
  #detourTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(id: PeerId, { name, version, exchangeKey }: Hello, host: PeerHost) {
    this.id = id;
    this.name = name;
    this.otherVersion = version === APP_VERSION ? undefined : version;
    this.exchangeKey = exchangeKey;
    this.#host = host;
  }

  get direct(): boolean {
    return this.#link?.isOpen ?? false;
  }

  get linked(): boolean {
    return this.direct || this.via !== undefined;
  }

  get gone(): boolean {
    // A third peer who is stopped goes on offering a way to one who has died.
    return this.socket === undefined && !this.direct && (!this.linked || this.silent);
  }

  get silent(): boolean {
    return this.linked && this.quietBeats >= SILENT_BEATS;
  }

  get tunnel(): Tunnel {
    this.#tunnel ??= new Tunnel(this.#host.exchangeKey, this.exchangeKey);
    return this.#tunnel;
  }

  /** Two initiators would make both fail, so the lower key always starts. */
  get #weInitiate(): boolean {
    return this.#host.self < this.id;
  }

  want(wanted: boolean): void {
    if (wanted === this.wanted) return;
    this.wanted = wanted;
    if (wanted) {
      this.#detourTimer = setTimeout(() => {
        this.mayDetour = true;
        this.#host.onChange();
      }, DETOUR_AFTER_MS);
      this.#connect();
    } else {
      clearTimeout(this.#detourTimer);
      this.mayDetour = false;
      this.via = undefined;
      this.#unlink();
    }
  }

  /** What was said to an earlier socket may be lost, so a link that is half made starts again. */
  setSocket(socket: string | undefined): void {
    this.socket = socket;
    this.verdict = undefined;
    this.told = undefined;
    if (socket && !this.direct && this.#weInitiate) this.#unlink();
    this.#connect();
  }

  write(packet: Uint8Array): void {
    this.#link?.send(packet);
  }

  signal(generation: number, signal: Signal): void {
    if (signal.type === 'broken') {
      if (generation === this.#generation && this.#link) this.#replaceLink();
      return;
    }
    if (generation > this.#generation && !this.#weInitiate) {
      this.#unlink();
      this.#generation = generation;
      this.#earlySignals = [];
      this.#host.onChange();
    }
    if (generation !== this.#generation) return;
    if (this.#link) {
      this.#link.signal(signal);
    } else if (!this.#weInitiate && this.#earlySignals.length < MAX_EARLY_SIGNALS) {
      this.#earlySignals.push(signal);
      this.#connect();
    }
  }

  #connect(): void {
    const initiator = this.#weInitiate;
    if (this.#link || !this.wanted) return;
    if (!initiator && !this.#earlySignals.some(({ type }) => type === 'offer')) return;
    if (this.socket === undefined && !this.linked) {
      this.#retry();
      return;
    }
    const generation = initiator ? ++this.#generation : this.#generation;
    const link = this.#host.openLink(initiator, {
      onSignal: (signal) => this.#host.signal(this, generation, signal),
      onOpen: () => {
        clearTimeout(this.#detourTimer);
        this.mayDetour = true;
        this.#host.onOpen(this);
      },
      onMessage: (packet) => this.#host.onPacket(this, packet),
      onBroken: () => {
        // Only they can start again, and their WebRTC may take a dead link for open for ever.
        if (!initiator) this.#host.signal(this, generation, { type: 'broken' });
        this.#replaceLink();
      },
    });
    this.#link = link;
    for (const signal of this.#earlySignals.splice(0)) link.signal(signal);
  }

  #replaceLink(): void {
    this.#unlink();
    this.#retry();
    this.#host.onChange();
  }

  #retry(): void {
    clearTimeout(this.#retryTimer);
    this.#retryTimer = setTimeout(() => this.#connect(), RETRY_MS);
  }

  #unlink(): void {
    clearTimeout(this.#retryTimer);
    this.#link?.close();
    this.#link = undefined;
    this.neighbours = [];
  }
}
