import { concatBytes } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { MAX_MESSAGE_BYTES } from '../codec/wire.ts';

/** With its first byte, a packet fills the 64 KiB that RFC 8841 lets every data channel assume. */
const CHUNK_BYTES = 64 * 1024 - 1;
/** At most 2 MiB is in flight, far below the 16 MiB at which a data channel throws. */
const WINDOW_CHUNKS = 32;
const CHUNKS_PER_CREDIT = 8;
/** Room for a wrapper around the largest message. */
const MAX_BYTES = MAX_MESSAGE_BYTES + 1024;

/** The first byte of every packet. */
const Packet = { more: 0, last: 1, credit: 2 } as const;

export interface ChunkingListener {
  write(packet: Uint8Array): void;
  onMessage(message: Uint8Array): void;
  /** The peer broke these rules, so nothing more from it can be read. */
  onBroken(): void;
}

/**
 * Carries messages of any size over an ordered data channel. The reader hands back credit, so
 * that pacing needs no timer, which a background tab would throttle.
 */
export class Chunking {
  readonly #listener: ChunkingListener;
  readonly #outgoing: Uint8Array[] = [];
  #credit = WINDOW_CHUNKS;
  #chunksRead = 0;
  #pieces: Uint8Array[] = [];

  constructor(listener: ChunkingListener) {
    this.#listener = listener;
  }

  send(message: Uint8Array): void {
    if (message.length > MAX_BYTES) throw new KeymootError('The message is too large to send.');
    for (let start = 0, last = false; !last; start += CHUNK_BYTES) {
      last = start + CHUNK_BYTES >= message.length;
      const head = Uint8Array.of(last ? Packet.last : Packet.more);
      this.#outgoing.push(concatBytes(head, message.subarray(start, start + CHUNK_BYTES)));
    }
    this.#flush();
  }

  read(packet: Uint8Array): void {
    const [type] = packet;
    if (type === Packet.more || type === Packet.last) {
      this.#readChunk(packet.subarray(1), type === Packet.last);
    } else if (type === Packet.credit) {
      this.#credit = Math.min(WINDOW_CHUNKS, this.#credit + CHUNKS_PER_CREDIT);
      this.#flush();
    } else {
      this.#listener.onBroken();
    }
  }

  #readChunk(chunk: Uint8Array, last: boolean): void {
    const fits = last ? chunk.length <= CHUNK_BYTES : chunk.length === CHUNK_BYTES;
    if (!fits || this.#pieces.length * CHUNK_BYTES + chunk.length > MAX_BYTES) {
      this.#listener.onBroken();
      return;
    }
    if (++this.#chunksRead % CHUNKS_PER_CREDIT === 0)
      this.#listener.write(Uint8Array.of(Packet.credit));
    this.#pieces.push(chunk);
    if (!last) return;
    const message = concatBytes(...this.#pieces);
    this.#pieces = [];
    this.#listener.onMessage(message);
  }

  #flush(): void {
    while (this.#credit > 0 && this.#outgoing.length > 0) {
      this.#credit--;
      this.#listener.write(this.#outgoing.shift() as Uint8Array);
    }
  }
}
