import type { WebSocket } from 'ws';
import type { Limits } from './limits.ts';

/** What it takes to keep a message, however short it is. */
const MESSAGE_BYTES = 64;
/** A socket's own queue takes a kilobyte for each frame, and TLS copies all that is in it. */
const IN_FLIGHT = { frames: 8, bytes: 8192 };

/** Bounds the memory held for sockets that read more slowly than they are written to. */
export class Backlog {
  readonly #limits: Limits;
  readonly #unsent = new Map<Outbox, number>();
  #total = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Counts bytes that wait, or that have left if negative. */
  add(outbox: Outbox, bytes: number): void {
    const unsent = (this.#unsent.get(outbox) ?? 0) + bytes;
    this.#total += bytes;
    if (unsent > 0) this.#unsent.set(outbox, unsent);
    else this.#unsent.delete(outbox);

    if (unsent > this.#limits.backlogBytes) outbox.cutOff();
    if (this.#total > this.#limits.totalBacklogBytes) {
      [...this.#unsent].reduce((a, b) => (b[1] > a[1] ? b : a))[0].cutOff();
    }
  }

  forget(outbox: Outbox): void {
    this.#total -= this.#unsent.get(outbox) ?? 0;
    this.#unsent.delete(outbox);
  }
}

/** What one socket has yet to be sent. It is handed over a little at a time. */
export class Outbox {
  readonly #socket: WebSocket;
  readonly #backlog: Backlog;
  #texts: string[] = [];
  #pong: Uint8Array | undefined;
  #inFlight = 0;

  constructor(socket: WebSocket, backlog: Backlog) {
    this.#socket = socket;
    this.#backlog = backlog;
  }

  send(text: string): void {
    if (!this.#isOpen) return;
    this.#texts.push(text);
    this.#backlog.add(this, text.length + MESSAGE_BYTES);
    this.#flush();
  }

  /** Of the pings that wait, only the latest is answered (RFC 6455, section 5.5.3). */
  pong(ping: Uint8Array): void {
    // A copy, since a view would keep a whole read alive.
    this.#pong = new Uint8Array(ping);
    this.#flush();
  }

  /** Call once the socket is no longer open. */
  clear(): void {
    this.#texts = [];
    this.#backlog.forget(this);
  }

  /** A close frame would only queue too. */
  cutOff(): void {
    this.#socket.terminate();
    this.clear();
  }

  get #isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  #flush(): void {
    const socket = this.#socket;
    while (this.#isOpen && this.#inFlight < IN_FLIGHT.frames) {
      if (this.#inFlight > 0 && socket.bufferedAmount >= IN_FLIGHT.bytes) return;
      const text = this.#texts.shift();
      if (text !== undefined) {
        socket.send(text, this.#onceSent(text.length + MESSAGE_BYTES));
      } else if (this.#pong) {
        socket.pong(this.#pong, false, this.#onceSent(0));
        this.#pong = undefined;
      } else return;
    }
  }

  #onceSent(bytes: number): () => void {
    this.#inFlight++;
    return () => {
      this.#inFlight--;
      if (this.#isOpen) this.#backlog.add(this, -bytes);
      this.#flush();
    };
  }
}
