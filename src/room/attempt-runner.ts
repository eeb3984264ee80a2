import type { Settings } from '../keys/terms.ts';
import type { PeerId } from '../net/network.ts';
import type { HolderSignatures } from '../storage/signing-checkpoint.ts';
import { Attempt, type AttemptOptions } from './attempt.ts';
import { partyIn } from './room-messages.ts';
import type { AttemptFailure, SeatWorker, Success } from './seat-worker.ts';
import { SignatureRecovery } from './signature-recovery.ts';

/** A member who starts first sends one message, and an acknowledgement if a link is rebuilt. */
const MAX_EARLY_FRAMES = 4;

interface RunnerOptions extends Omit<AttemptOptions, 'proposal' | 'worker'> {
  startWorker(settings: Settings): SeatWorker;
}

/**
 * What a holder runs, however the room seats people: an attempt, and then the recovery of its
 * signatures if it broke off at the last step.
 */
export class AttemptRunner<P extends AttemptOptions['proposal']> {
  /** What is being run, or has made a key. */
  proposal: P | undefined;
  attempt: Attempt | undefined;
  recovery: SignatureRecovery | undefined;
  readonly #options: RunnerOptions;
  readonly #earlyFrames = new Map<PeerId, Uint8Array[]>();
  #spare: SeatWorker | undefined;

  constructor(options: RunnerOptions) {
    this.#options = options;
  }

  get result(): Success | undefined {
    const ending = this.#phase?.ending;
    return ending?.ok ? ending : undefined;
  }

  /** The holders, counted from 1, who hold it up. */
  get waitingFor(): readonly number[] {
    return this.#phase?.waitingFor ?? [];
  }

  /** The signatures that this holder has, once they will send no more frames. */
  get signatures(): HolderSignatures[] | undefined {
    const { result } = this;
    const known = result ? (result.endorsements ?? []) : this.recovery?.signatures;
    return known && [...known];
  }

  get #phase(): Attempt | SignatureRecovery | undefined {
    return this.attempt ?? this.recovery;
  }

  /** Has a worker warm up. */
  prepare(settings: Settings): SeatWorker {
    this.#spare ??= this.#options.startWorker(settings);
    return this.#spare;
  }

  start(proposal: P): void {
    this.attempt = new Attempt(this.#begin(proposal));
    for (const [peer, frames] of this.#earlyFrames) {
      for (const frame of frames) this.deliver(peer, frame);
    }
    this.#earlyFrames.clear();
  }

  /** After a reload or crash in mid-attempt, only what had reached the store can be taken up. */
  resume(proposal: P): void {
    const culprit = partyIn(proposal, this.#options.network.self);
    this.#recover(proposal, { ok: false, failure: { code: 'reloaded', culprit }, signed: true });
  }

  deliver(from: PeerId, frame: Uint8Array): void {
    if (this.proposal) {
      this.attempt?.deliver(from, frame);
    } else {
      const frames = [...(this.#earlyFrames.get(from) ?? []), frame];
      this.#earlyFrames.set(from, frames.slice(-MAX_EARLY_FRAMES));
    }
  }

  /** Gives the failure, once, if what was running has come to nothing. */
  settle(): AttemptFailure | undefined {
    const { proposal, attempt } = this;
    const ending = this.#phase?.ending;
    if (!proposal || !ending || ending.ok) return undefined;
    this.proposal = this.attempt = this.recovery = undefined;
    if (!(ending.signed && attempt)) return ending;
    this.#recover(proposal, ending);
    return undefined;
  }

  /** Gives up at the user's wish. */
  stop(): void {
    this.#phase?.stop();
  }

  close(): void {
    this.stop();
    this.#spare?.end();
  }

  #recover(proposal: P, otherwise: AttemptFailure): void {
    this.recovery = new SignatureRecovery(this.#begin(proposal), otherwise);
  }

  #begin(proposal: P): AttemptOptions {
    const worker = this.prepare(proposal.settings);
    this.#spare = undefined;
    this.proposal = proposal;
    return { ...this.#options, proposal, worker };
  }
}
