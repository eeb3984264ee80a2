import type { PeerId } from './network.ts';

/** Times how long each of some people has been missing. */
export class PeerTimeouts {
  readonly #limitMs: number;
  readonly #onOver: () => void;
  readonly #timers = new Map<PeerId, ReturnType<typeof setTimeout>>();
  readonly #over = new Set<PeerId>();

  constructor(limitMs: number, onOver: () => void) {
    this.#limitMs = limitMs;
    this.#onOver = onOver;
  }

  /** Takes all who are missing now. Anyone else's clock starts afresh next time. */
  watch(missing: readonly PeerId[]): void {
    const ids = new Set(missing);
    for (const [id, timer] of this.#timers) {
      if (ids.delete(id)) continue;
      clearTimeout(timer);
      this.#timers.delete(id);
      this.#over.delete(id);
    }
    for (const id of ids) {
      const runOut = (): void => {
        this.#over.add(id);
        this.#onOver();
      };
      this.#timers.set(id, setTimeout(runOut, this.#limitMs));
    }
  }

  isOver(id: PeerId): boolean {
    return this.#over.has(id);
  }

  close(): void {
    this.watch([]);
  }
}
