import type { Progress } from '../../ceremony/progress.ts';
import { HUB } from '../../mpc/coordinator/messages.ts';
import type { Ending, Setback, UndertakingOptions } from '../attempt.ts';
import { OUT_OF_REACH, RELINK_PATIENCE_MS } from '../attempt.ts';
import { signingKeyOf } from '../network.ts';
import { Patience } from '../patience.ts';
import { labelOf, termsOf } from '../room-messages.ts';
import type { Failure, Success } from '../seat-worker.ts';
import type { Bulletin, StarProposal, ToHub } from './star-messages.ts';
import { coordinatorLabel, hearsay } from './star-view.ts';

export interface SpokeAttemptOptions extends UndertakingOptions {
  readonly proposal: StarProposal;
  send(message: ToHub): void;
}

/** One run of the ceremony through a coordinator: it feeds the worker, and tells it when to give up. */
export class SpokeAttempt {
  progress: Progress | undefined;
  ending: Ending | undefined;
  readonly #options: SpokeAttemptOptions;
  readonly #relinking: Patience;
  #isDropped = false;

  constructor(options: SpokeAttemptOptions) {
    const { proposal, network, worker, send, onChange } = options;
    const { name, id } = proposal.coordinator;
    this.#options = options;
    this.#relinking = new Patience(RELINK_PATIENCE_MS, onChange);
    const listener = {
      transmit: (_: number, frame: Uint8Array): void => send({ kind: 'frame', frame }),
      onProgress: (progress: Progress): void => {
        this.progress = progress;
        // Every holder counts the same, so the first tells the coordinator's screen.
        if (proposal.seats[0]?.id === network.self) send({ kind: 'progress', progress });
        onChange();
      },
      onWaiting: (): void => {},
    };
    const coordinator = { name, signingKey: signingKeyOf(id) };
    void worker.run(termsOf(proposal), proposal.attempt, listener, coordinator).then((result) => {
      this.#end(result);
      onChange();
    });
  }

  deliver(frame: Uint8Array): void {
    if (!this.ending) this.#options.worker.deliver(HUB, frame);
  }

  relink(): void {
    if (!this.ending) this.#options.worker.resend(HUB);
  }

  /** Takes the coordinator's latest word. */
  watch(attempt: number, { state, setback }: Bulletin): void {
    if (this.ending) return;
    const { proposal, network } = this.#options;
    const { id } = proposal.coordinator;
    const label = coordinatorLabel(proposal);
    const contact = network.contacts.get(id);
    this.#relinking.watch(contact?.linked ? [] : [id]);
    if (attempt !== proposal.attempt || state !== 'running') {
      this.drop(hearsay(proposal, setback?.reason ?? `${label} ended the ceremony.`));
    } else if (contact?.left) {
      this.drop(`${label} left during the ceremony.`);
    } else if (this.#relinking.isOver(id)) {
      this.drop(`${label} ${OUT_OF_REACH}.`);
    }
  }

  /** Fails the attempt with `reason`, unless all that is needed has already come. */
  drop(reason: string): void {
    if (!this.#isDropped && !this.ending) this.#options.worker.drop(HUB, reason);
    this.#isDropped = true;
  }

  stop(): void {
    const { proposal, network } = this.#options;
    const reason = `${labelOf(proposal, network.self)} stopped the ceremony.`;
    this.#end({ ok: false, reason, signed: false });
  }

  #end(result: Success | Failure): void {
    if (this.ending) return;
    this.ending = result.ok ? result : this.#setbackOf(result);
    this.#relinking.close();
    this.#options.worker.end();
  }

  #setbackOf({ reason, signed }: Failure): Setback {
    const stage = this.progress?.stage ?? 'opening';
    // A worker that was stopped or has died cannot say, but the store can.
    return { ok: false, reason, cause: reason, stage, signed: signed || stage === 'signing' };
  }
}
