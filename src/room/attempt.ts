import type { Progress, Stage } from '../ceremony/progress.ts';
import { at } from '../codec/lists.ts';
import type { Endorsement } from '../files/last-step.ts';
import type { Network, PeerId } from './network.ts';
import {
  isLater,
  labelOf,
  type Proposal,
  type Statuses,
  seatsInTurn,
  termsOf,
} from './room-messages.ts';
import type { Failure, SeatWorker, Success } from './seat-worker.ts';

/** Time for a laptop to wake, or a phone to come out of a tunnel. */
export const RELINK_PATIENCE_MS = 5 * 60_000;
export const OUT_OF_REACH = 'could not be reached for five minutes';

/** What went wrong, as its first witness gave it. */
interface Cause {
  readonly cause: string;
  readonly stage?: Stage;
}

export type Setback = Failure & Cause;
export type Ending = Success | Setback;

/** What a room runs once its holders agree. The room knows no more of it than this. */
export interface Undertaking {
  readonly progress?: Progress;
  /** The holders, counted from 1, who hold it up. */
  readonly waitingFor: readonly number[];
  /** The signatures gathered so far, if they are all that is awaited. */
  readonly endorsements?: readonly Endorsement[];
  readonly ending?: Ending;
  deliver?(from: PeerId, frame: Uint8Array): void;
  relink?(peer: PeerId): void;
  /** Expects nothing more from a member, because of what they did, as in "left". */
  drop?(peer: PeerId, deed: string): void;
  /** Called on every change in the room. */
  watch(statuses: Statuses): void;
  /** Gives up at the user's wish. */
  stop(): void;
}

export interface UndertakingOptions {
  readonly proposal: Proposal;
  readonly network: Network;
  readonly worker: SeatWorker;
  onChange(): void;
}

export interface AttemptOptions extends UndertakingOptions {
  sendFrame(to: PeerId, frame: Uint8Array): void;
}

/** One run of the ceremony, seen from the room: it feeds the worker and tells it who is lost. */
export class Attempt implements Undertaking {
  progress: Progress | undefined;
  ending: Ending | undefined;
  readonly #options: AttemptOptions;
  readonly #seats: Proposal['seats'];
  readonly #others: readonly PeerId[];
  readonly #relinkTimers = new Map<PeerId, ReturnType<typeof setTimeout>>();
  readonly #dropped = new Set<PeerId>();
  /** For each sentence given to the worker, the cause that it reports. */
  readonly #causes = new Map<string, Cause>();
  #awaited: readonly number[] = [];

  constructor(options: AttemptOptions) {
    const { proposal, network, worker, sendFrame, onChange } = options;
    this.#options = options;
    this.#seats = seatsInTurn(proposal);
    this.#others = this.#seats.map(({ id }) => id).filter((id) => id !== network.self);
    const running = worker.run(termsOf(proposal), proposal.attempt, {
      transmit: (to, frame) => sendFrame(at(this.#seats, to - 1).id, frame),
      onProgress: (progress) => {
        const { stage, activity } = this.progress ?? {};
        this.progress = progress;
        // A new count is shown with the next report of whom we wait for, since every round brings one.
        if (progress.stage !== stage || progress.activity !== activity) onChange();
      },
      onWaiting: (parties) => {
        this.#awaited = parties;
        onChange();
      },
    });
    void running.then((result) => this.#end(result));
  }

  /** Whoever is out of reach holds everyone up, though we may be waiting on one who waits for them. */
  get waitingFor(): readonly number[] {
    const { contacts } = this.#options.network;
    const lost = this.#others.filter(
      (id) => this.#relinkTimers.has(id) || contacts.get(id)?.silent,
    );
    return lost.length > 0 ? lost.map((id) => this.#partyOf(id)) : this.#awaited;
  }

  deliver(from: PeerId, frame: Uint8Array): void {
    if (this.#concerns(from)) this.#options.worker.deliver(this.#partyOf(from), frame);
  }

  relink(peer: PeerId): void {
    if (this.#concerns(peer)) this.#options.worker.resend(this.#partyOf(peer));
  }

  drop(peer: PeerId, deed: string): void {
    if (!this.#concerns(peer)) return;
    // At the last step they may have sent all that is needed. Before it, no wait is of any use.
    const ended = this.progress?.stage === 'signing' ? [peer] : this.#others;
    for (const id of ended) this.#fail(id, `${labelOf(this.#options.proposal, peer)} ${deed}.`);
  }

  /** Looks for members who have left, reloaded, given up or fallen out of reach. */
  watch(statuses: Statuses): void {
    if (this.ending) return;
    const { proposal, network } = this.#options;
    // A farewell may reach only some. Once one holder goes by the store, the absent are not waited for.
    const isGathering = this.#others.some((id) => statuses.get(id)?.endorsements);
    for (const id of this.#others) {
      const contact = network.contacts.get(id);
      const status = statuses.get(id);
      if (status && status.session !== at(this.#seats, this.#partyOf(id) - 1).session) {
        this.drop(id, 'reloaded the page or restarted');
      } else if (status?.stopped?.attempt === proposal.attempt) {
        const { reason: cause, stage } = status.stopped;
        // Every wait ends, since we may be waiting only for a third who is stuck.
        for (const other of this.#others)
          this.#fail(other, `${labelOf(proposal, id)} reports: ${cause}`, { cause, stage });
      } else if (contact?.left) {
        this.drop(id, 'left during the ceremony');
      } else if (status?.proposal && isLater(status.proposal, proposal)) {
        this.drop(id, 'changed the roster as the ceremony began');
      } else if (status?.endorsements || (isGathering && !contact?.linked)) {
        this.drop(id, 'was cut off at the last step');
      }
      this.#timeRelink(id, contact?.linked ?? false);
    }
  }

  stop(): void {
    const { proposal, network } = this.#options;
    const reason = `${labelOf(proposal, network.self)} stopped the ceremony.`;
    this.#end({ ok: false, reason, signed: false });
  }

  #timeRelink(peer: PeerId, linked: boolean): void {
    if (linked) {
      clearTimeout(this.#relinkTimers.get(peer));
      this.#relinkTimers.delete(peer);
    } else if (!this.#relinkTimers.has(peer)) {
      const giveUp = (): void => this.drop(peer, OUT_OF_REACH);
      this.#relinkTimers.set(peer, setTimeout(giveUp, RELINK_PATIENCE_MS));
    }
  }

  #fail(peer: PeerId, sentence: string, cause?: Cause): void {
    if (this.#dropped.has(peer)) return;
    this.#dropped.add(peer);
    if (cause) this.#causes.set(sentence, cause);
    this.#options.worker.drop(this.#partyOf(peer), sentence);
  }

  #concerns(peer: PeerId): boolean {
    return this.#others.includes(peer) && !this.ending;
  }

  #partyOf(peer: PeerId): number {
    return this.#seats.findIndex(({ id }) => id === peer) + 1;
  }

  #end(result: Success | Failure): void {
    if (this.ending) return;
    const stage = this.progress?.stage ?? 'opening';
    this.ending = result.ok
      ? result
      : {
          ...result,
          // A worker that was stopped or has died cannot say, but the store can.
          signed: result.signed || stage === 'signing',
          ...(this.#causes.get(result.reason) ?? {
            cause: result.reason,
            stage: result.finding?.stage ?? stage,
          }),
        };
    for (const timer of this.#relinkTimers.values()) clearTimeout(timer);
    this.#options.worker.end();
    this.#options.onChange();
  }
}
