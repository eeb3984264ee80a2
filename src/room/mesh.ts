import type { IceServer } from '../../signaling-server/messages.ts';
import { linkTo } from './invitation.ts';
import { Link, type LinkOptions } from './link.ts';
import {
  type Contact,
  type Network,
  type NetworkListener,
  type PeerId,
  peerId,
} from './network.ts';
import type { Note, Signal, Verdict } from './notes.ts';
import { Signalling, type SignallingOptions } from './signalling.ts';

const RETRY_MS = 1_000;
/** An offer and its candidates, held until we learn that their author has a seat. */
const MAX_EARLY_SIGNALS = 64;
/** Counts those who have left too, so that nobody can fill our memory by coming and going. */
const MAX_CONTACTS = 4096;

export interface MeshOptions extends SignallingOptions, Pick<LinkOptions, 'wrtc'> {
  readonly name: string;
}

class Peer implements Contact {
  readonly id: PeerId;
  readonly name: string;
  verdict?: Verdict;
  /** How the server reaches them, while it does. */
  socket: string | undefined;
  link: Link | undefined;
  generation = 0;
  earlySignals: Signal[] = [];

  constructor(id: PeerId, name: string, socket: string) {
    this.id = id;
    this.name = name;
    this.socket = socket;
  }

  get linked(): boolean {
    return this.link?.isOpen ?? false;
  }

  get gone(): boolean {
    return this.socket === undefined && !this.linked;
  }

  unlink(): void {
    this.link?.close();
    this.link = undefined;
  }
}

/** The `Network` of real use: the server introduces people, and WebRTC links them. */
export class Mesh implements Network {
  readonly self: PeerId;
  readonly contacts = new Map<PeerId, Peer>();
  server: Network['server'] = 'connecting';
  readonly #options: MeshOptions;
  readonly #listener: NetworkListener;
  readonly #signalling: Signalling;
  #wanted: ReadonlySet<PeerId> = new Set();
  #iceServers: readonly IceServer[] = [];
  #publicUrl: string | undefined;

  constructor(options: MeshOptions, listener: NetworkListener) {
    this.self = peerId(options.signer.publicKey);
    this.#options = options;
    this.#listener = listener;
    this.#signalling = new Signalling(options, {
      onJoined: (iceServers, publicUrl) => {
        this.#iceServers = iceServers;
        this.#publicUrl = publicUrl;
        this.server = 'joined';
        listener.onChange();
      },
      onSocket: (socket) => this.#signalling.send(socket, { kind: 'hello', name: options.name }),
      onSocketLeft: (socket) => this.#loseSockets((peer) => peer.socket === socket),
      onNote: (socket, author, note) => this.#read(socket, peerId(author), note),
      onTrouble: (trouble) => {
        this.server = trouble;
        this.#loseSockets(() => true);
      },
    });
  }

  get link(): string {
    return linkTo(this.#options.invitation, this.#options.pageUrl, this.#publicUrl);
  }

  get crossesNetworks(): boolean {
    return this.#iceServers.length > 0;
  }

  want(peers: readonly PeerId[]): void {
    const before = this.#wanted;
    this.#wanted = new Set(peers);
    for (const peer of this.contacts.values()) {
      if (!this.#wanted.has(peer.id)) peer.unlink();
      else if (!before.has(peer.id)) this.#connect(peer);
    }
  }

  send(id: PeerId, message: Uint8Array): void {
    this.contacts.get(id)?.link?.send(message);
  }

  tell(id: PeerId, verdict: Verdict): void {
    this.#note(this.contacts.get(id), { kind: 'verdict', verdict });
  }

  close(): void {
    this.#signalling.close();
    this.want([]);
  }

  #note(peer: Peer | undefined, note: Note): void {
    if (peer?.socket) this.#signalling.send(peer.socket, note);
  }

  #read(socket: string, author: PeerId, note: Note): void {
    const peer = this.contacts.get(author);
    if (note.kind === 'hello') {
      if (!peer) this.#meet(new Peer(author, note.name, socket));
    } else if (peer?.socket !== socket) {
      // Only the socket that said hello speaks for a key.
    } else if (note.kind === 'verdict') {
      peer.verdict = note.verdict;
      this.#listener.onChange();
    } else {
      this.#signal(peer, note.generation, note.signal);
    }
  }

  #meet(peer: Peer): void {
    const socketTaken = [...this.contacts.values()].some(({ socket }) => socket === peer.socket);
    if (peer.id === this.self || socketTaken || this.contacts.size >= MAX_CONTACTS) return;
    this.contacts.set(peer.id, peer);
    this.#connect(peer);
    this.#listener.onChange();
  }

  /** Two initiators would make both fail, so the lower key always starts. */
  #initiates(peer: Peer): boolean {
    return this.self < peer.id;
  }

  #signal(peer: Peer, generation: number, signal: Signal): void {
    if (generation > peer.generation && !this.#initiates(peer)) {
      peer.unlink();
      peer.generation = generation;
      peer.earlySignals = [];
      this.#listener.onChange();
    }
    if (generation !== peer.generation) return;
    if (peer.link) {
      peer.link.signal(signal);
    } else if (!this.#initiates(peer) && peer.earlySignals.length < MAX_EARLY_SIGNALS) {
      peer.earlySignals.push(signal);
      this.#connect(peer);
    }
  }

  #connect(peer: Peer): void {
    const initiator = this.#initiates(peer);
    if (peer.link || !peer.socket || !this.#wanted.has(peer.id)) return;
    if (!initiator && !peer.earlySignals.some(({ type }) => type === 'offer')) return;
    const generation = initiator ? ++peer.generation : peer.generation;
    peer.link = new Link(
      { initiator, iceServers: this.#iceServers, wrtc: this.#options.wrtc },
      {
        onSignal: (signal) => this.#note(peer, { kind: 'signal', generation, signal }),
        onOpen: () => {
          this.#listener.onLinked(peer.id);
          this.#listener.onChange();
        },
        onMessage: (message) => this.#listener.onMessage(peer.id, message),
        onBroken: () => {
          peer.link = undefined;
          if (initiator) setTimeout(() => this.#connect(peer), RETRY_MS);
          this.#listener.onChange();
        },
      },
    );
    for (const signal of peer.earlySignals.splice(0)) peer.link.signal(signal);
  }

  /** With no socket, a peer is present only for as long as its link answers. */
  #loseSockets(lost: (peer: Peer) => boolean): void {
    for (const peer of [...this.contacts.values()].filter(lost)) {
      peer.socket = undefined;
      peer.link?.probe();
    }
    this.#listener.onChange();
  }
}
