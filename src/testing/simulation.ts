import { hash } from '../codec/hash.ts';
import { Rng } from '../math/rng.ts';
import { subtleOnThisThread } from './subtle.ts';

interface Timer {
  readonly at: number;
  readonly run: () => void;
}

/**
 * Takes over this thread's timers and randomness, so that minutes pass in an instant and a seed
 * always gives the same run. Nothing is left to another thread, whose timing would vary.
 */
export class Simulation {
  now = 0;
  readonly #dice: Rng;
  readonly #timers = new Set<Timer>();
  readonly #answers: (() => Promise<void>)[] = [];
  readonly #undo: (() => void)[] = [];

  constructor(seed: string | number) {
    const rng = new Rng(hash('simulation', String(seed)));
    const entropy = rng.fork('entropy');
    this.#dice = rng.fork('dice');
    this.#replace(globalThis, 'setTimeout', (run: () => void, ms = 0) => this.after(ms, run));
    this.#replace(globalThis, 'clearTimeout', (timer: Timer) => this.#timers.delete(timer));
    this.#replace(crypto, 'getRandomValues', (bytes: Uint8Array) => {
      bytes.set(entropy.bytes(bytes.length));
      return bytes;
    });
    this.#replace(crypto, 'subtle', subtleOnThisThread());
    this.#replace(WebAssembly, 'instantiate', async (bytes: Uint8Array<ArrayBuffer>) => ({
      instance: new WebAssembly.Instance(new WebAssembly.Module(bytes)),
    }));
  }

  /** A whole number from 0 up to, and not including, `limit`. */
  roll(limit: number): number {
    return Number(this.#dice.below(BigInt(limit)));
  }

  after(ms: number, run: () => void): Timer {
    const timer = { at: this.now + ms, run };
    this.#timers.add(timer);
    return timer;
  }

  /** Lets time pass until `done`, and says whether that came within the limit. */
  async runUntil(done: () => unknown, limitMs: number): Promise<boolean> {
    const end = this.now + limitMs;
    for (await this.#settle(); !done(); await this.#settle()) {
      let next: Timer | undefined;
      for (const timer of this.#timers) if (!next || timer.at < next.at) next = timer;
      if (!next || next.at > end) {
        this.now = end;
        return false;
      }
      this.#timers.delete(next);
      this.now = next.at;
      next.run();
    }
    return true;
  }

  async run(ms: number): Promise<void> {
    await this.runUntil(() => false, ms);
  }

  /** Stops the clock for work that takes real time, which therefore must not wait on a timer. */
  instantly<T>(work: Promise<T>): Promise<T> {
    work.catch(() => {});
    return new Promise((resolve, reject) => this.#answers.push(() => work.then(resolve, reject)));
  }

  end(): void {
    for (const undo of this.#undo.splice(0)) undo();
  }

  /** Waits until nothing is left to happen but timers. */
  async #settle(): Promise<void> {
    for (;;) {
      await new Promise((resolve) => setImmediate(resolve));
      const answer = this.#answers.shift();
      if (!answer) return;
      await answer();
    }
  }

  #replace(owner: object, name: string, value: unknown): void {
    const before = Object.getOwnPropertyDescriptor(owner, name);
    Object.defineProperty(owner, name, { value, configurable: true, writable: true });
    this.#undo.push(() =>
      before ? Object.defineProperty(owner, name, before) : Reflect.deleteProperty(owner, name),
    );
  }
}
