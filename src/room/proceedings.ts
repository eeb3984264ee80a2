import type { Settings } from '../ceremony/terms.ts';
import { Attempt, type AttemptOptions, type Setback, type Undertaking } from './attempt.ts';
import { Gathering } from './gathering.ts';
import type { PeerId } from './network.ts';
import { labelOf, type Proposal, type Statuses } from './room-messages.ts';
import type { SeatWorker } from './seat-worker.ts';

/** A member who starts first sends one message, and an acknowledgement if a link is rebuilt. */
const MAX_EARLY_FRAMES = 4;

export interface ProceedingsOptions extends Omit<AttemptOptions, 'proposal' | 'worker'> {
  startWorker(settings: Settings): SeatWorker;
}

/** What a room runs, apart from how it seats people: an attempt, then its last step if that broke off. */
export class Proceedings {
  current: Undertaking | undefined;
  readonly #options: ProceedingsOptions;
  readonly #earlyFrames = new Map<PeerId, Uint8Array[]>();
  #spare: SeatWorker | undefined;

  constructor(options: ProceedingsOptions) {
    this.#options = options;
  }

  /** Has a worker warm up. */
  prepare(settings: Settings): SeatWorker {
    this.#spare ??= this.#options.startWorker(settings);
    return this.#spare;
  }

  start(proposal: Proposal): void {
    this.current = new Attempt({ ...this.#options, proposal, worker: this.#takeWorker(proposal) });
    for (const [peer, frames] of this.#earlyFrames) {
      for (const frame of frames) this.deliver(peer, frame);
    }
    this.#earlyFrames.clear();
  }

  /** After a reload or crash in mid-attempt, only what had reached the store can be taken up. */
  resume(proposal: Proposal): void {
    const reason = `${labelOf(proposal, this.#options.network.self)} reloaded the page or restarted.`;
    this.#gather(proposal, { ok: false, reason, cause: reason, signed: true });
  }

  deliver(from: PeerId, frame: Uint8Array): void {
    if (this.current) {
      this.current.deliver?.(from, frame);
    } else {
      const frames = [...(this.#earlyFrames.get(from) ?? []), frame];
      this.#earlyFrames.set(from, frames.slice(-MAX_EARLY_FRAMES));
    }
  }

  /** Gives the failure, once, if what was running has come to nothing. */
  update(proposal: Proposal, statuses: Statuses): Setback | undefined {
    const { current } = this;
    current?.watch(statuses);
    const ending = current?.ending;
    if (!ending || ending.ok) return undefined;
    if (ending.signed && current instanceof Attempt) {
      this.#gather(proposal, ending);
      return undefined;
    }
    this.current = undefined;
    return ending;
  }

  close(): void {
    this.current?.stop();
    this.#spare?.end();
  }

  #gather(proposal: Proposal, setback: Setback): void {
    const worker = this.#takeWorker(proposal);
    this.current = new Gathering({ ...this.#options, proposal, worker }, setback);
  }

  #takeWorker({ settings }: Proposal): SeatWorker {
    const worker = this.prepare(settings);
    this.#spare = undefined;
    return worker;
  }
}
