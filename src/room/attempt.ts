import type { Progress } from '../ceremony/progress.ts';
import { at } from '../codec/lists.ts';
import { holderLabel, type Roster } from '../identity/roster.ts';
import type { Network, PeerId } from './network.ts';
import { type Proposal, type Status, termsOf } from './room-messages.ts';
import type { Failure, SeatWorker, Success } from './seat-worker.ts';

/** Time for two tries at rebuilding a link. */
const RELINK_PATIENCE_MS = 60_000;

export interface AttemptOptions {
  readonly proposal: Proposal;
  readonly network: Network;
  readonly worker: SeatWorker;
  sendFrame(to: PeerId, frame: Uint8Array): void;
  onChange(): void;
}

/** How an attempt ended, and for a failure, the cause as its first witness gave it. */
export type Ending = Success | (Failure & { readonly cause: string });

/** One run of the ceremony, seen from the room: it feeds the worker and tells it who is lost. */
export class Attempt {
  progress: Progress | undefined;
  waitingFor: readonly number[] = [];
  ending: Ending | undefined;
  readonly #options: AttemptOptions;
  readonly #roster: Roster;
  readonly #relinkTimers = new Map<PeerId, ReturnType<typeof setTimeout>>();
  /** For each sentence given to the worker, the cause that it reports. */
  readonly #causes = new Map<string, string>();

  constructor(options: AttemptOptions) {
    const { proposal, worker, sendFrame, onChange } = options;
    const terms = termsOf(proposal);
    this.#options = options;
    this.#roster = terms.roster;
    const running = worker.run(terms, proposal.attempt, {
      transmit: (to, frame) => sendFrame(at(proposal.seats, to - 1).id, frame),
      onProgress: (progress) => {
        this.progress = progress;
        onChange();
      },
      onWaiting: (parties) => {
        this.waitingFor = parties;
        onChange();
      },
    });
    void running.then((result) => {
      this.#end(
        result.ok ? result : { ...result, cause: this.#causes.get(result.reason) ?? result.reason },
      );
    });
  }

  deliver(from: PeerId, frame: Uint8Array): void {
    this.#withParty(from, (party) => this.#options.worker.deliver(party, frame));
  }

  relink(peer: PeerId): void {
    this.#withParty(peer, (party) => this.#options.worker.resend(party));
  }

  /** Expects nothing more from a member, because of what they did, as in "left". */
  drop(peer: PeerId, deed: string): void {
    this.#withParty(peer, (party) =>
      this.#fail(party, `${holderLabel(this.#roster, party)} ${deed}.`),
    );
  }

  /** Looks for members who have left, given up or fallen out of reach. */
  watch(statuses: ReadonlyMap<PeerId, Status>): void {
    const { proposal, network } = this.#options;
    proposal.seats.forEach(({ id }, i) => {
      if (id === network.self || this.ending) return;
      const contact = network.contacts.get(id);
      const { stopped, proposal: offered } = statuses.get(id) ?? {};
      if (stopped?.attempt === proposal.attempt) {
        this.#fail(
          i + 1,
          `${holderLabel(this.#roster, i + 1)} reports: ${stopped.reason}`,
          stopped.reason,
        );
      } else if (contact?.gone) {
        this.drop(id, 'left during the ceremony');
      } else if (i === 0 && offered && offered.attempt !== proposal.attempt) {
        this.drop(id, 'changed the roster as the ceremony began');
      }
      this.#timeRelink(id, contact?.linked ?? false);
    });
  }

  /** Gives up at the user's wish. */
  stop(): void {
    const { proposal, network } = this.#options;
    const self = proposal.seats.findIndex(({ id }) => id === network.self) + 1;
    const reason = `${holderLabel(this.#roster, self)} stopped the ceremony.`;
    this.#end({ ok: false, reason, cause: reason, signed: this.progress?.stage === 'signing' });
  }

  #timeRelink(peer: PeerId, linked: boolean): void {
    if (linked) {
      clearTimeout(this.#relinkTimers.get(peer));
      this.#relinkTimers.delete(peer);
    } else if (!this.#relinkTimers.has(peer)) {
      const giveUp = (): void => this.drop(peer, 'could not be reached for a minute');
      this.#relinkTimers.set(peer, setTimeout(giveUp, RELINK_PATIENCE_MS));
    }
  }

  #fail(party: number, sentence: string, cause = sentence): void {
    if (this.#causes.has(sentence)) return;
    this.#causes.set(sentence, cause);
    this.#options.worker.drop(party, sentence);
  }

  #withParty(peer: PeerId, action: (party: number) => void): void {
    const party = this.#options.proposal.seats.findIndex(({ id }) => id === peer) + 1;
    if (party > 0 && !this.ending) action(party);
  }

  #end(ending: Ending): void {
    if (this.ending) return;
    this.ending = ending;
    for (const timer of this.#relinkTimers.values()) clearTimeout(timer);
    this.#options.worker.end();
    this.#options.onChange();
  }
}
