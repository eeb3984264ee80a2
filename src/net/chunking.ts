import { concatBytes } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { MAX_MESSAGE_BYTES } from '../codec/wire.ts';

/**
 * Chromium lets four datagrams go for each `send`, and the rest wait for acknowledgements, which
 * costs round trips. So a message opens with chunks that fill just four.
 */
const SMALL_CHUNK_BYTES = 4608;
const SMALL_CHUNKS = 64;
/** With its first byte, a packet fills the 64 KiB that RFC 8841 lets every data channel assume. */
const LARGE_CHUNK_BYTES = 64 * 1024 - 1;
/** The most in flight, far below the 16 MiB at which a data channel throws. */
const WINDOW_BYTES = 2 * 2 ** 20;
const CREDIT_BYTES = WINDOW_BYTES / 4;
/** Room for a wrapper around the largest message. */
const MAX_BYTES = MAX_MESSAGE_BYTES + 1024;

/** The low two bits of a packet's first byte. */
const Packet = { more: 0, last: 1, credit: 2 } as const;
/**
 * The other six count the packets. If one is lost or late, the link is rebuilt: a spoilt message would
 * be blamed on its sender. The period is odd, so that no whole burst can go missing unseen.
 */
const COUNT_PERIOD = 63;

function chunkBytesAt(offset: number): number {
  return offset < SMALL_CHUNKS * SMALL_CHUNK_BYTES ? SMALL_CHUNK_BYTES : LARGE_CHUNK_BYTES;
}

export function checkSendable(message: Uint8Array): void {
  if (message.length > MAX_BYTES) throw new KeymootError('The message is too large to send.');
}

export interface ChunkingListener {
  write(packet: Uint8Array): void;
  onMessage(message: Uint8Array): void;
  /** The peer or the link broke these rules, so nothing more from it can be read. */
  onBroken(): void;
}

/**
 * Carries messages of any size over an ordered data channel. The reader hands back credit, so
 * that pacing needs no timer, which a background tab would throttle.
 */
export class Chunking {
  readonly #listener: ChunkingListener;
  readonly #outgoing: Uint8Array[] = [];
  #written = 0;
  #read = 0;
  #credit = WINDOW_BYTES;
  #uncredited = 0;
  #pieces: Uint8Array[] = [];
  #piecesBytes = 0;

  constructor(listener: ChunkingListener) {
    this.#listener = listener;
  }

  send(message: Uint8Array): void {
    checkSendable(message);
    for (let start = 0, last = false; !last; start += chunkBytesAt(start)) {
      const end = start + chunkBytesAt(start);
      last = end >= message.length;
      const head = Uint8Array.of(last ? Packet.last : Packet.more);
      this.#outgoing.push(concatBytes(head, message.subarray(start, end)));
    }
    this.#flush();
  }

  read(packet: Uint8Array): void {
    // A packet that is out of place gets a type that does not exist.
    const type = (packet[0] ?? -1) - 4 * (this.#read++ % COUNT_PERIOD);
    if (type === Packet.more || type === Packet.last) {
      this.#readChunk(packet.subarray(1), type === Packet.last);
    } else if (type === Packet.credit) {
      this.#credit = Math.min(WINDOW_BYTES, this.#credit + CREDIT_BYTES);
      this.#flush();
    } else {
      this.#listener.onBroken();
    }
  }

  #readChunk(chunk: Uint8Array, last: boolean): void {
    const full = chunkBytesAt(this.#piecesBytes);
    const fits = last ? chunk.length <= full : chunk.length === full;
    this.#piecesBytes += chunk.length;
    if (!fits || this.#piecesBytes > MAX_BYTES) {
      this.#listener.onBroken();
      return;
    }
    this.#uncredited += 1 + chunk.length;
    if (this.#uncredited >= CREDIT_BYTES) {
      this.#uncredited -= CREDIT_BYTES;
      this.#write(Uint8Array.of(Packet.credit));
    }
    this.#pieces.push(chunk);
    if (!last) return;
    const message = concatBytes(...this.#pieces);
    this.#pieces = [];
    this.#piecesBytes = 0;
    this.#listener.onMessage(message);
  }

  #flush(): void {
    while ((this.#outgoing[0]?.length ?? Infinity) <= this.#credit) {
      const packet = this.#outgoing.shift() as Uint8Array;
      this.#credit -= packet.length;
      this.#write(packet);
    }
  }

  #write(packet: Uint8Array): void {
    packet[0] = (packet[0] as number) + 4 * (this.#written++ % COUNT_PERIOD);
    this.#listener.write(packet);
  }
}
