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

  /** Returns false if that overdraws the allowance. */
  spend(amount: number): boolean {
    const now = performance.now();
    const earned = ((now - this.#updated) / 1000) * this.#perSecond;
    this.#left = Math.min(this.#burst, this.#left + earned) - amount;
    this.#updated = now;
    return this.#left >= 0;
  }
}
