import type { Progress, Stage } from '../../ceremony/progress.ts';
import { at, oneTo } from '../../codec/lists.ts';
import { encodeMessage } from '../../codec/wire.ts';
import type { Endorsement } from '../../files/last-step.ts';
import { OUT_OF_REACH, RELINK_PATIENCE_MS } from '../attempt.ts';
import type { Network, PeerId } from '../network.ts';
import { Patience } from '../patience.ts';
import { labelOf, termsOf } from '../room-messages.ts';
import type { News } from './herald.ts';
import type { HubWorker, PublicPart } from './hub-worker.ts';
import type { FromHub, Standing, StarProposal, StarSetback } from './star-messages.ts';
import { clipped, reportedBy } from './star-view.ts';

export interface ServiceOptions {
  readonly proposal: StarProposal;
  readonly network: Network;
  readonly worker: HubWorker;
  readonly standings: ReadonlyMap<PeerId, Standing>;
  onChange(): void;
}

/** One attempt, as the coordinator sees it: it serves the rounds, then passes on signatures. */
export class Service {
  progress: Progress | undefined;
  /** Why no more rounds are served. The key may yet be finished. */
  setback: StarSetback | undefined;
  made: PublicPart | undefined;
  readonly #options: ServiceOptions;
  readonly #relinking: Patience;
  /** Those whose copy of the public key waits to be checked. */
  readonly #unchecked = new Set<number>();
  #awaited: readonly number[] = [];
  #mayHaveSigned = true;
  #checking = Promise.resolve();

  /** With a `setback`, it takes up an attempt that a reload or crash has cut off. */
  constructor(options: ServiceOptions, setback?: StarSetback) {
    const { proposal, network, worker, onChange } = options;
    this.#options = options;
    this.#relinking = new Patience(RELINK_PATIENCE_MS, onChange);
    this.setback = setback;
    if (setback) return;
    const serving = worker.serve(termsOf(proposal), proposal.attempt, {
      transmit: (to, frame) => {
        const message = encodeMessage({ kind: 'frame', frame } satisfies FromHub);
        network.send(at(proposal.seats, to - 1).id, message);
      },
      onWaiting: (holders) => {
        this.#awaited = holders;
        onChange();
      },
    });
    void serving.then((reason) => {
      this.fail(reason);
      onChange();
    });
  }

  /** No key can come of the attempt. */
  get isHopeless(): boolean {
    if (!this.setback || this.made || this.#unchecked.size > 0) return false;
    const stops = this.#standings().map((standing) => this.#stopIn(standing));
    return (
      !this.#mayHaveSigned || stops.every(Boolean) || stops.some((stop) => stop?.signed === false)
    );
  }

  /** The holders, counted from 1, who hold it up. */
  get waitingFor(): readonly number[] {
    const { proposal, network } = this.#options;
    const everyone = oneTo(proposal.seats.length);
    const signed = new Set(this.signatures?.endorsements.map(({ holder }) => holder));
    if (this.setback) return everyone.filter((holder) => !signed.has(holder));
    const lost = everyone.filter((j) => {
      const contact = network.contacts.get(at(proposal.seats, j - 1).id);
      return !contact?.linked || contact.silent;
    });
    return lost.length > 0 ? lost : this.#awaited;
  }

  /** Pools what holders offer. Each checks them, and a holder's word counts most for their own. */
  get signatures(): News['signatures'] {
    const { proposal, standings } = this.#options;
    const to = proposal.seats
      .map(({ id }) => id)
      .filter((id) => standings.get(id)?.endorsements && !standings.get(id)?.finished);
    if (to.length === 0) return undefined;
    const pool = new Map<number, Endorsement>();
    this.#standings().forEach((standing, i) => {
      for (const one of standing?.endorsements ?? []) {
        const counts = one.holder === i + 1 || !pool.has(one.holder);
        if (counts && one.holder <= proposal.seats.length) pool.set(one.holder, one);
      }
    });
    return { endorsements: [...pool.values()], to };
  }

  deliver(from: number, frame: Uint8Array): void {
    if (!this.setback) this.#options.worker.deliver(from, frame);
  }

  relink(holder: number): void {
    if (!this.setback) this.#options.worker.resend(holder);
  }

  /** Takes a holder's copy of the public key, unless a good one, or one of theirs, is here already. */
  offer(publicKey: string, from: number): void {
    const { proposal, worker, onChange } = this.#options;
    if (this.made || this.#unchecked.has(from)) return;
    this.#unchecked.add(from);
    this.#checking = this.#checking.then(async () => {
      this.made ??= await worker.check(termsOf(proposal), publicKey);
      this.#unchecked.delete(from);
      onChange();
    });
  }

  /** Looks for holders who have left, reloaded, given up or fallen out of reach. */
  watch(): void {
    if (this.setback) return;
    const { proposal, network, standings } = this.#options;
    const needed = proposal.seats.filter(({ id }) => !standings.get(id)?.finished);
    const ids = needed.map(({ id }) => id);
    this.#relinking.watch(ids.filter((id) => !network.contacts.get(id)?.linked));
    for (const { id, session } of needed) {
      const standing = standings.get(id);
      const stop = this.#stopIn(standing);
      const blame = (deed: string): void => this.fail(`${labelOf(proposal, id)} ${deed}.`);
      if (standing?.session !== session) blame('reloaded the page or restarted');
      else if (network.contacts.get(id)?.left) blame('left during the ceremony');
      else if (stop) this.fail(reportedBy(labelOf(proposal, id), stop.reason), stop.stage);
      else if (standing.endorsements) blame('was cut off at the last step');
      else if (this.#relinking.isOver(id)) blame(OUT_OF_REACH);
      if (this.setback) return;
    }
  }

  fail(reason: string, stage: Stage | undefined = this.progress?.stage): void {
    if (this.setback) return;
    const { proposal, standings } = this.#options;
    this.setback = { reason: clipped(reason), stage };
    // A holder names the last stage before its first round, and nobody signs until that is answered.
    this.#mayHaveSigned = proposal.seats.every(({ id, session }) => {
      const { session: present, reached } = standings.get(id) ?? {};
      const isSigning = reached?.attempt === proposal.attempt && reached.stage === 'signing';
      return isSigning || present !== session;
    });
    this.#relinking.close();
  }

  close(): void {
    this.#relinking.close();
    this.#options.worker.end();
  }

  #standings(): (Standing | undefined)[] {
    const { proposal, standings } = this.#options;
    return proposal.seats.map(({ id }) => standings.get(id));
  }

  #stopIn(standing: Standing | undefined): Standing['stopped'] {
    const stopped = standing?.stopped;
    return stopped?.attempt === this.#options.proposal.attempt ? stopped : undefined;
  }
}
