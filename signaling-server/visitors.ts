import type { Socket } from 'node:net';
import { subscriberOf } from './addresses.ts';

/** A TLS socket and the connection under it have this in common. */
function nameOf({ remoteAddress, remotePort, localAddress }: Socket): string {
  return `${remoteAddress} ${remotePort} ${localAddress}`;
}

/**
 * Caps the connections that are not WebSockets, each of which may be holding part of a handshake,
 * a request and an answer. The address with the most makes room, so a flood shuts nobody out.
 */
export class Visitors {
  readonly #limit: number;
  /** Each subscriber's connections by name, the oldest first. */
  readonly #open = new Map<string, Map<string, Socket>>();
  #count = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(connection: Socket, address: string): void {
    if (this.#count >= this.#limit) this.#makeRoom();
    const [subscriber, name] = [subscriberOf(address), nameOf(connection)];
    const own = this.#open.get(subscriber) ?? new Map<string, Socket>();
    this.#count += own.has(name) ? 0 : 1;
    this.#open.set(subscriber, own.set(name, connection));
    connection.once('close', () => {
      if (own.get(name) === connection) this.#forget(subscriber, name);
    });
  }

  /** For one that has become a WebSocket, and has limits of its own. */
  exempt(connection: Socket): void {
    const address = connection.remoteAddress;
    if (address) this.#forget(subscriberOf(address), nameOf(connection));
  }

  #makeRoom(): void {
    const [subscriber, own] = [...this.#open].reduce((a, b) => (b[1].size > a[1].size ? b : a));
    const [name, oldest] = own.entries().next().value as [string, Socket];
    this.#forget(subscriber, name);
    oldest.destroy();
  }

  #forget(subscriber: string, name: string): void {
    const own = this.#open.get(subscriber);
    if (own?.delete(name)) this.#count--;
    if (own?.size === 0) this.#open.delete(subscriber);
  }
}
