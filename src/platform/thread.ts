import type { Remote } from 'comlink';
import { KeymootError } from '../codec/error.ts';

/** A worker thread, in a browser or in Node. */
export class Thread<T> {
  readonly terminate: () => void;
  readonly #remote: Remote<T>;
  readonly #waiting = new Set<() => void>();
  #dead = false;

  constructor(remote: Remote<T>, terminate: () => void) {
    this.#remote = remote;
    this.terminate = terminate;
  }

  /** Calls into the thread. If it has died, which Comlink would wait on for ever, this rejects. */
  call<R>(ask: (remote: Remote<T>) => Promise<R>): Promise<R> {
    return new Promise((resolve, reject) => {
      const fail = (): void =>
        reject(
          new KeymootError('The worker that does the arithmetic failed to load or has stopped.'),
        );
      if (this.#dead) return fail();
      this.#waiting.add(fail);
      void ask(this.#remote)
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(fail));
    });
  }

  /** For a call whose failure needs no report, since the thread's main work fails with it. */
  tell(ask: (remote: Remote<T>) => Promise<unknown>): void {
    this.call(ask).catch(() => {});
  }

  get isDead(): boolean {
    return this.#dead;
  }

  /** To be called on the worker's `error` event. */
  markDead(): void {
    this.#dead = true;
    for (const fail of this.#waiting) fail();
  }
}
