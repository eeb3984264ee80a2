import type { WebSocket } from 'ws';
import type { Limits } from './limits.ts';

/** Bounds the memory held for sockets that read more slowly than they are written to. */
export class Backlog {
  readonly #limits: Limits;
  readonly #behind = new Set<WebSocket>();

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Call after each write. A slow reader is cut off, since a close frame would only queue too. */
  check(written: WebSocket): void {
    if (written.bufferedAmount === 0) return;
    this.#behind.add(written);

    let total = 0;
    let furthest = written;
    for (const socket of this.#behind) {
      if (socket.bufferedAmount === 0) this.#behind.delete(socket);
      if (socket.bufferedAmount > furthest.bufferedAmount) furthest = socket;
      total += socket.bufferedAmount;
    }
    const { backlogBytes, totalBacklogBytes } = this.#limits;
    if (furthest.bufferedAmount > backlogBytes || total > totalBacklogBytes) {
      this.forget(furthest);
      furthest.terminate();
    }
  }

  forget(socket: WebSocket): void {
    this.#behind.delete(socket);
  }
}
