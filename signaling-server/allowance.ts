/** A token bucket: `burst` may be spent at once, and comes back at `perSecond`. */
export class Allowance {
  readonly #burst: number;
  readonly #perSecond: number;
  #left: number;
  #updated = performance.now();

  constructor(burst: number, perSecond: number) {
    this.#burst = burst;
    this.#perSecond = perSecond;
    this.#left = burst;
  }

  get isWhole(): boolean {
    return this.has(this.#burst);
  }

  has(amount: number): boolean {
    const now = performance.now();
    const earned = ((now - this.#updated) / 1000) * this.#perSecond;
    this.#left = Math.min(this.#burst, this.#left + earned);
    this.#updated = now;
    return this.#left >= amount;
  }

  /** Takes what is left, if that is less. */
  spend(amount: number): void {
    this.#left = this.has(amount) ? this.#left - amount : 0;
  }
}

/** An allowance of messages and one of bytes, spent together. */
export class Traffic {
  readonly #messages: Allowance;
  readonly #bytes: Allowance;

  constructor(messages: Allowance, bytes: Allowance) {
    this.#messages = messages;
    this.#bytes = bytes;
  }

  /** Pays for one message of this size, or returns false and spends nothing. */
  pay(bytes: number): boolean {
    if (!this.#messages.has(1) || !this.#bytes.has(bytes)) return false;
    this.#messages.spend(1);
    this.#bytes.spend(bytes);
    return true;
  }
}
