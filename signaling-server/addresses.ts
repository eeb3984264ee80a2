import type { Socket } from 'node:net';

/** Whom an address stands for. One IPv6 subscriber has a whole /64 to choose from. */
export function subscriberOf(address: string): string {
  if (address.includes('.')) return address.slice(address.lastIndexOf(':') + 1);
  const [head = [], tail = []] = address.split('::').map((part) => part.split(':').filter(Boolean));
  const zeros = Array<string>(8 - head.length - tail.length).fill('0');
  return [...head, ...zeros, ...tail].slice(0, 4).join(':');
}

/** Caps how many connections each address has open. */
export class AddressQuota {
  readonly #limit: number;
  readonly #open = new Map<string, number>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Counts the connection until it closes, or returns false if its address has no place left. */
  admit(connection: Socket): boolean {
    if (connection.destroyed || !connection.remoteAddress) return false;
    const subscriber = subscriberOf(connection.remoteAddress);
    if ((this.#open.get(subscriber) ?? 0) >= this.#limit) return false;
    this.#add(subscriber, 1);
    connection.once('close', () => this.#add(subscriber, -1));
    return true;
  }

  #add(subscriber: string, change: number): void {
    const count = (this.#open.get(subscriber) ?? 0) + change;
    if (count > 0) this.#open.set(subscriber, count);
    else this.#open.delete(subscriber);
  }
}
