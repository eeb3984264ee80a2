import SimplePeer from 'simple-peer/simplepeer.min.js';
import type { IceServer } from '../../signaling-server/messages.ts';
import { Chunking } from './chunking.ts';
import type { Signal } from './signalling-messages.ts';

/** A connection that cannot be made often gives no error at all. */
const CONNECT_TIMEOUT_MS = 20_000;

export interface LinkOptions {
  readonly initiator: boolean;
  readonly iceServers: readonly IceServer[];
  /** Whether to go through a TURN server or not at all. */
  readonly relayOnly?: boolean;
  /** A WebRTC implementation, where there is no browser. */
  readonly wrtc?: SimplePeer.Options['wrtc'];
}

export interface LinkListener {
  onSignal(signal: Signal): void;
  onOpen(): void;
  onMessage(message: Uint8Array): void;
  /** Called once, unless the link is closed by its owner. */
  onBroken(): void;
}

/** One attempt at a channel to one peer. It cannot be mended, only replaced. */
export interface PeerLink {
  readonly isOpen: boolean;
  signal(signal: Signal): void;
  send(message: Uint8Array): void;
  close(): void;
}

/** A WebRTC data channel. */
export class Link implements PeerLink {
  readonly #listener: LinkListener;
  readonly #peer: SimplePeer.Instance;
  readonly #chunking: Chunking;
  #state: 'connecting' | 'open' | 'closed' = 'connecting';
  readonly #timer: ReturnType<typeof setTimeout>;

  constructor({ initiator, iceServers, relayOnly, wrtc }: LinkOptions, listener: LinkListener) {
    this.#listener = listener;
    // Always given, because simple-peer's default would contact public STUN servers.
    this.#peer = new SimplePeer({
      initiator,
      wrtc,
      config: { iceServers: [...iceServers], iceTransportPolicy: relayOnly ? 'relay' : 'all' },
    });
    this.#timer = setTimeout(() => this.#break(), CONNECT_TIMEOUT_MS);
    this.#chunking = new Chunking({
      write: (packet) => this.#attempt(() => this.#peer.send(packet)),
      onMessage: (message) => listener.onMessage(message),
      onBroken: () => this.#break(),
    });
    this.#peer.on('signal', (signal) => listener.onSignal(signal as Signal));
    this.#peer.on('connect', () => this.#open());
    this.#peer.on('data', (packet: Uint8Array) => {
      // The other end may call the link open, and write, a moment before simple-peer says so here.
      this.#open();
      if (this.isOpen) this.#chunking.read(packet);
    });
    this.#peer.on('close', () => this.#break());
    this.#peer.on('error', () => this.#break());
  }

  get isOpen(): boolean {
    return this.#state === 'open';
  }

  signal(signal: Signal): void {
    this.#attempt(() => this.#peer.signal(signal as SimplePeer.SignalData));
  }

  send(message: Uint8Array): void {
    if (this.isOpen) this.#chunking.send(message);
  }

  close(): void {
    this.#state = 'closed';
    clearTimeout(this.#timer);
    this.#peer.destroy();
  }

  #open(): void {
    if (this.#state !== 'connecting') return;
    this.#state = 'open';
    clearTimeout(this.#timer);
    this.#listener.onOpen();
  }

  #attempt(action: () => void): void {
    try {
      if (this.#state !== 'closed') action();
    } catch {
      // Later, so that the owner is not called back in the middle of its own call.
      queueMicrotask(() => this.#break());
    }
  }

  #break(): void {
    if (this.#state === 'closed') return;
    this.close();
    this.#listener.onBroken();
  }
}
