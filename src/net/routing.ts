import * as z from 'zod/mini';
import { concatBytes } from '../codec/bytes.ts';
import { bytesSchema, decodeMessage, encodeMessage } from '../codec/wire.ts';
import { SIGNING_KEY_BYTES } from '../identity/signing.ts';
import { type NetworkListener, type PeerId, peerId, signingKeyOf } from './network.ts';
import type { Peer } from './peer.ts';
import { decodeNote, type SignallingMessage } from './signalling-messages.ts';

/** More than a ceremony's room holds. A hub with more links than this passes nothing on. */
const MAX_NEIGHBOURS = 32;
const neighboursSchema = z.array(bytesSchema(SIGNING_KEY_BYTES)).check(z.maxLength(MAX_NEIGHBOURS));

/** The first byte of a packet that may go over a link or through a tunnel. */
const Either = { message: 0, ping: 4, pong: 5 } as const;
/** The same, for a link alone. `onward` and `passed` go on with the far end's key. */
const Outer = { neighbours: 1, onward: 2, passed: 3 } as const;
/** The same, for a tunnel alone. `open` says that its sender has begun to listen. */
const Inner = { open: 1, note: 2 } as const;

const packet = (type: number, ...parts: Uint8Array[]): Uint8Array =>
  concatBytes(Uint8Array.of(type), ...parts);

/**
 * Carries messages over the direct link or, while there is none, through a peer who has a link to
 * both ends. Every change of way counts as a new link, so that what was lost is sent again.
 */
export class Routing {
  readonly #peers: ReadonlyMap<PeerId, Peer>;
  readonly #listener: NetworkListener;
  /** The neighbours that were last announced. */
  #announced = '';

  constructor(peers: ReadonlyMap<PeerId, Peer>, listener: NetworkListener) {
    this.#peers = peers;
    this.#listener = listener;
  }

  send(peer: Peer, message: Uint8Array): void {
    this.#send(peer, Either.message, message);
  }

  /** The answer waits on no timer, which a background tab would throttle. */
  ping(peer: Peer): void {
    this.#send(peer, Either.ping);
  }

  /** Lets a pair mend their direct link with no server. */
  sendNote(peer: Peer, note: SignallingMessage): void {
    this.#tunnel(peer, packet(Inner.note, encodeMessage(note)));
  }

  /** Call when a direct link or a wish for one has come or gone. Gives those with a new detour. */
  refresh(): Peer[] {
    const peers = [...this.#peers.values()];
    const direct = peers.filter((peer) => peer.direct);
    const ids = direct.length > MAX_NEIGHBOURS ? [] : direct.map(({ id }) => id);
    if (ids.join() !== this.#announced) {
      this.#announced = ids.join();
      const news = packet(Outer.neighbours, encodeMessage(ids.map(signingKeyOf)));
      for (const peer of direct) peer.write(news);
    }
    return peers.filter((peer) => {
      const before = peer.via;
      const ways = peer.mayDetour && !peer.direct ? direct : [];
      const open = ways.filter(({ neighbours }) => neighbours.includes(peer.id));
      peer.via = (open.find(({ id }) => id === before) ?? open[0])?.id;
      if (peer.via === undefined || peer.via === before) return false;
      this.#tunnel(peer, packet(Inner.open));
      return true;
    });
  }

  /** Reads a packet from a direct link. Says whether a peer, or the ways to others, may have changed. */
  read(from: Peer, bytes: Uint8Array): boolean {
    const [type] = bytes;
    const body = bytes.subarray(1);
    if (type === Outer.neighbours) {
      from.neighbours = decodeMessage(neighboursSchema, body)?.map(peerId) ?? [];
      return true;
    }
    if (type !== Outer.onward && type !== Outer.passed) return this.#hear(from, bytes);
    const far = this.#peers.get(peerId(body.subarray(0, SIGNING_KEY_BYTES)));
    const sealed = body.subarray(SIGNING_KEY_BYTES);
    if (type === Outer.onward && this.#announced)
      far?.write(packet(Outer.passed, signingKeyOf(from.id), sealed));
    // Beside a direct link it could be older than what has come over that.
    if (type === Outer.passed && far?.wanted && !far.direct) return this.#readTunnel(far, sealed);
    return false;
  }

  /** Reads what comes alike over a link and through a tunnel. Says whether it ends a silence. */
  #hear(peer: Peer, bytes: Uint8Array): boolean {
    const [type] = bytes;
    if (type === Either.ping) this.#send(peer, Either.pong);
    if (type !== Either.message && type !== Either.pong) return false;
    const wasSilent = peer.silent;
    peer.quietBeats = 0;
    if (type === Either.message) this.#listener.onMessage(peer.id, bytes.subarray(1));
    return wasSilent;
  }

  #readTunnel(peer: Peer, sealed: Uint8Array): boolean {
    const opened = peer.tunnel.open(sealed) ?? new Uint8Array();
    const [type] = opened;
    const body = opened.subarray(1);
    if (type === Inner.open && peer.linked) this.#listener.onLinked(peer.id);
    const note = type === Inner.note ? decodeNote(body) : undefined;
    if (note?.kind === 'signal') peer.signal(note.generation, note.signal);
    return this.#hear(peer, opened);
  }

  #send(peer: Peer, type: number, ...body: Uint8Array[]): void {
    if (peer.direct) peer.write(packet(type, ...body));
    else this.#tunnel(peer, packet(type, ...body));
  }

  #tunnel(peer: Peer, inner: Uint8Array): void {
    const via = peer.via && this.#peers.get(peer.via);
    if (via) via.write(packet(Outer.onward, signingKeyOf(peer.id), peer.tunnel.seal(inner)));
  }
}
