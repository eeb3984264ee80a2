import { toBase64url } from '../codec/bytes.ts';
import { explain } from '../codec/error.ts';
import { oneTo } from '../codec/lists.ts';
import { encodeMessage } from '../codec/wire.ts';
import type { Endorsement } from '../files/last-step.ts';
import type { Ending, Setback, Undertaking, UndertakingOptions } from './attempt.ts';
import { type Status, type Statuses, termsOf } from './room-messages.ts';

/**
 * The last step of an attempt that broke off with our share stored. Holders pass around the
 * signatures that they have, for as long as it takes the missing ones to come back.
 */
export class Gathering implements Undertaking {
  endorsements: readonly Endorsement[] | undefined;
  ending: Ending | undefined;
  readonly #options: UndertakingOptions;
  readonly #setback: Setback;
  /** All that the worker has been shown, so that a false signature is checked once. */
  readonly #tried = new Set<string>();
  #busy = false;

  /** Ends with `setback` if the key cannot be finished. */
  constructor(options: UndertakingOptions, setback: Setback) {
    this.#options = options;
    this.#setback = setback;
    void this.#offer([]);
  }

  get waitingFor(): number[] {
    const { endorsements } = this;
    if (!endorsements) return [];
    return oneTo(this.#options.proposal.seats.length).filter((party) =>
      endorsements.every(({ holder }) => holder !== party),
    );
  }

  watch(statuses: Statuses): void {
    const { proposal, network } = this.#options;
    const others = proposal.seats
      .filter(({ id }) => id !== network.self)
      .map(({ id }) => statuses.get(id));
    const offered = others.flatMap((status) => status?.endorsements ?? []);
    if (!this.consider(offered) && isHopeless(proposal.attempt, others)) this.stop();
  }

  /** Has any new signatures checked. Says whether some are still being checked. */
  consider(offered: readonly Endorsement[]): boolean {
    if (this.#busy || this.ending) return this.#busy;
    const missing = this.waitingFor;
    const fresh = offered.filter((one) => missing.includes(one.holder) && this.#isUntried(one));
    if (fresh.length > 0) void this.#offer(fresh);
    return this.#busy;
  }

  stop(): void {
    this.#end(this.#setback);
  }

  #isUntried(endorsement: Endorsement): boolean {
    const before = this.#tried.size;
    return this.#tried.add(toBase64url(encodeMessage(endorsement))).size > before;
  }

  async #offer(offered: readonly Endorsement[]): Promise<void> {
    const { proposal, worker, onChange } = this.#options;
    this.#busy = true;
    try {
      const result = await worker.finish(termsOf(proposal), proposal.attempt, offered);
      if (!result) this.#end({ ...this.#setback, signed: false });
      else if (result.ok) this.#end(result);
      else this.endorsements = result.endorsements;
    } catch (error) {
      this.#end({ ...this.#setback, reason: explain(error) });
    }
    this.#busy = false;
    onChange();
  }

  #end(ending: Ending): void {
    if (this.ending) return;
    this.ending = ending;
    this.#options.worker.end();
    // Later, since `watch` is called in the middle of the room's own update.
    queueMicrotask(this.#options.onChange);
  }
}

/** One holder has given up, and either they never signed or nobody has more to tell. */
function isHopeless(attempt: number, others: readonly (Status | undefined)[]): boolean {
  const neverSigned = (status?: Status): boolean =>
    status?.stopped?.attempt === attempt && !status.stopped.signed;
  const hasToldAll = (status?: Status): boolean =>
    status !== undefined && (!status.engaged || status.endorsements !== undefined);
  return (
    others.some(neverSigned) ||
    (others.every(hasToldAll) && others.some((status) => !status?.engaged))
  );
}
