// One run of a ceremony as a room sees it, in a mesh or at the edge of a star.

import type { Progress } from '../ceremony/progress.ts';
import { type Failure, type FailureCode, HUB } from '../codec/failure.ts';
import { at } from '../codec/lists.ts';
import type { Holder } from '../identity/roster.ts';
import { type Network, type PeerId, signingKeyOf } from '../net/network.ts';
import { PeerTimeouts } from '../net/peer-timeouts.ts';
import { type Proposal, partyIn, seatsInTurn, termsOf } from './room-messages.ts';
import type { AttemptFailure, SeatListener, SeatWorker, Success } from './seat-worker.ts';

/** Time for a laptop to wake, or a phone to come out of a tunnel. */
export const RELINK_PATIENCE_MS = 5 * 60_000;

export type AttemptEnd = Success | AttemptFailure;

export interface PhaseOptions {
  readonly proposal: Proposal & { readonly coordinator?: { id: PeerId; name: string } };
  readonly network: Network;
  readonly worker: SeatWorker;
  onChange(): void;
}

export interface AttemptOptions extends PhaseOptions {
  sendFrame(to: PeerId, frame: Uint8Array): void;
  onProgress?(progress: Progress): void;
}

/** Feeds a seat's worker, and tells it when a wait is of no more use. */
export class Attempt {
  progress: Progress | undefined;
  ending: AttemptEnd | undefined;
  readonly #options: AttemptOptions;
  /** Whom the worker talks to, and by which number: the other holders, or else the coordinator. */
  readonly #parties: ReadonlyMap<PeerId, number>;
  readonly #relinking: PeerTimeouts;
  readonly #dropped = new Set<number>();
  #awaited: readonly number[] = [];

  constructor(options: AttemptOptions) {
    const { proposal, network, worker, sendFrame, onProgress, onChange } = options;
    const { coordinator } = proposal;
    const seats = seatsInTurn(proposal);
    const others = seats
      .map(({ id }, i) => [id, i + 1] as const)
      .filter(([id]) => id !== network.self);
    this.#options = options;
    this.#parties = new Map(coordinator ? [[coordinator.id, HUB]] : others);
    this.#relinking = new PeerTimeouts(RELINK_PATIENCE_MS, onChange);
    const listener: SeatListener = {
      transmit: (to, frame) => sendFrame((coordinator ?? at(seats, to - 1)).id, frame),
      onProgress: (progress) => {
        const isNews = progress.stage !== this.progress?.stage || progress.isReplaying;
        this.progress = progress;
        onProgress?.(progress);
        // In a mesh, a new count is shown with the next report of whom we wait for.
        if (isNews || coordinator) onChange();
      },
      onWaiting: (parties) => {
        this.#awaited = parties;
        onChange();
      },
    };
    const hub: Holder | undefined = coordinator && {
      name: coordinator.name,
      signingKey: signingKeyOf(coordinator.id),
    };
    void worker
      .run(termsOf(proposal), proposal.attempt, listener, hub)
      .then((end) => this.#end(end));
  }

  /** Whoever is out of reach holds everyone up, though we may be waiting on one who waits for them. */
  get waitingFor(): readonly number[] {
    const { contacts } = this.#options.network;
    const lost = [...this.#parties].filter(
      ([id]) => !contacts.get(id)?.linked || contacts.get(id)?.silent,
    );
    return lost.length > 0 ? lost.map(([, party]) => party) : this.#awaited;
  }

  deliver(from: PeerId, frame: Uint8Array): void {
    const party = this.#partyOf(from);
    if (party !== undefined) this.#options.worker.deliver(party, frame);
  }

  relink(peer: PeerId): void {
    const party = this.#partyOf(peer);
    if (party !== undefined) this.#options.worker.resend(party);
  }

  /** Expects nothing more from a peer, who is the culprit unless `why` is a whole failure. */
  drop(peer: PeerId, why: FailureCode | Failure): void {
    const party = this.#partyOf(peer);
    if (party === undefined) return;
    const isDeed = typeof why === 'string';
    const failure = isDeed ? { code: why, culprit: party } : why;
    // At the last step one who is gone may have sent all that is needed. Otherwise every wait ends,
    // since we may be waiting only for a third who is stuck.
    const ended = isDeed && this.progress?.stage === 'signing' ? [party] : this.#parties.values();
    for (const one of ended) {
      if (!this.#dropped.has(one)) this.#options.worker.drop(one, failure);
      this.#dropped.add(one);
    }
  }

  /** Drops each peer in whom `diagnose` finds a fault, or who has been out of reach for too long. */
  watch(diagnose: (peer: PeerId, party: number) => FailureCode | Failure | undefined): void {
    if (this.ending) return;
    const { contacts } = this.#options.network;
    this.#relinking.watch([...this.#parties.keys()].filter((id) => !contacts.get(id)?.linked));
    for (const [id, party] of this.#parties) {
      const why = diagnose(id, party) ?? (this.#relinking.isOver(id) && 'unreachable');
      if (why) this.drop(id, why);
    }
  }

  stop(): void {
    const { proposal, network } = this.#options;
    const failure = { code: 'stopped', culprit: partyIn(proposal, network.self) } as const;
    this.#end({ ok: false, failure, signed: false });
  }

  #partyOf(peer: PeerId): number | undefined {
    return this.ending ? undefined : this.#parties.get(peer);
  }

  #end(end: AttemptEnd): void {
    if (this.ending) return;
    const stage = this.progress?.stage ?? 'opening';
    this.ending = end.ok
      ? end
      : {
          ...end,
          failure: { ...end.failure, stage: end.failure.stage ?? stage },
          // A worker that was stopped or has died cannot say, but the store can.
          signed: end.signed || stage === 'signing',
        };
    this.#relinking.close();
    this.#options.worker.end();
    this.#options.onChange();
  }
}
