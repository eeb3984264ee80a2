import type { Progress } from '../../ceremony/progress.ts';
import type { Settings } from '../../ceremony/terms.ts';
import type { Endorsement } from '../../files/last-step.ts';
import type { Setback } from '../attempt.ts';
import { Gathering } from '../gathering.ts';
import { labelOf, MAY_HAVE_FINISHED } from '../room-messages.ts';
import type { SeatWorker, Success } from '../seat-worker.ts';
import { SpokeAttempt, type SpokeAttemptOptions } from './spoke-attempt.ts';
import type { Bulletin, Standing, StarProposal, StarSetback } from './star-messages.ts';
import { clipped, coordinatorLabel } from './star-view.ts';

export interface PartOptions extends Omit<SpokeAttemptOptions, 'proposal' | 'worker'> {
  startWorker(settings: Settings): SeatWorker;
}

/** What a holder runs in a star: an attempt, then its last step if that broke off. */
export class Part {
  /** What is being run, or has made a key. */
  proposal: StarProposal | undefined;
  /** Why the last attempt ended. */
  setback: StarSetback | undefined;
  /** The signatures that the coordinator has passed on. */
  pool: readonly Endorsement[] = [];
  readonly #options: PartOptions;
  #current: SpokeAttempt | Gathering | undefined;
  #spare: SeatWorker | undefined;
  #past: Pick<Standing, 'reached' | 'stopped'> = {};
  #isAbandoned = false;

  constructor(options: PartOptions) {
    this.#options = options;
  }

  get result(): Success | undefined {
    const ending = this.#current?.ending;
    return ending?.ok ? ending : undefined;
  }

  get progress(): Progress | undefined {
    return this.#attempt?.progress;
  }

  /** The holders whose signatures are all that the key lacks, if that is so. */
  get unsigned(): number[] | undefined {
    return this.#gathering?.endorsements && this.#gathering.waitingFor;
  }

  get standing(): Omit<Standing, 'session'> {
    const endorsements = this.result?.endorsements ?? this.#gathering?.endorsements;
    const finished = this.result !== undefined;
    return { ...this.#past, endorsements: endorsements && [...endorsements], finished };
  }

  get #attempt(): SpokeAttempt | undefined {
    return this.#current instanceof SpokeAttempt ? this.#current : undefined;
  }

  get #gathering(): Gathering | undefined {
    return this.#current instanceof Gathering ? this.#current : undefined;
  }

  /** Has a worker warm up. */
  prepare(settings: Settings): SeatWorker {
    this.#spare ??= this.#options.startWorker(settings);
    return this.#spare;
  }

  start(proposal: StarProposal): void {
    this.#begin(proposal);
    this.#current = new SpokeAttempt({ ...this.#options, proposal, worker: this.#take(proposal) });
  }

  /** After a reload or crash in mid-attempt, only what had reached the store can be taken up. */
  resume(proposal: StarProposal): void {
    const reason = `${labelOf(proposal, this.#options.network.self)} reloaded the page or restarted.`;
    this.#begin(proposal);
    this.#gather(proposal, { ok: false, reason, cause: reason, signed: true });
  }

  deliver(frame: Uint8Array): void {
    this.#attempt?.deliver(frame);
  }

  relink(): void {
    this.#attempt?.relink();
  }

  /** Takes the coordinator's latest word. */
  follow(latest: StarProposal, bulletin: Bulletin): void {
    const { attempt } = latest;
    this.#attempt?.watch(attempt, bulletin);
    this.#isAbandoned = attempt !== this.proposal?.attempt;
    const hasMissedIt = bulletin.state === 'over' && attempt > (this.#past.reached?.attempt ?? 0);
    if (!hasMissedIt || this.#current) return;
    const reason = `${labelOf(latest, this.#options.network.self)} missed the start.`;
    this.#past = { reached: { attempt }, stopped: { attempt, reason, signed: false } };
  }

  /** `isRefused` says that the coordinator no longer has a seat for us. */
  update(isRefused: boolean): void {
    const { proposal, progress } = this;
    if (!proposal) return;
    const { attempt } = proposal;
    if (progress) this.#past.reached = { attempt, stage: progress.stage };
    if (isRefused) this.#attempt?.drop(`${coordinatorLabel(proposal)} has given your seat away.`);
    const gathering = this.#gathering;
    if (gathering?.consider(this.pool) === false && (this.#isAbandoned || isRefused))
      gathering.stop();

    const ending = this.#current?.ending;
    if (!ending || ending.ok) return;
    const { reason, stage, signed } = ending;
    if (signed && !gathering) {
      this.#gather(proposal, ending);
      return;
    }
    this.#current = undefined;
    this.proposal = undefined;
    this.#past.stopped = { attempt, reason: clipped(reason), stage, signed };
    this.setback = { reason: signed ? `${reason} ${MAY_HAVE_FINISHED}` : reason, stage };
  }

  stop(): void {
    this.#current?.stop();
  }

  close(): void {
    this.stop();
    this.#spare?.end();
  }

  #begin(proposal: StarProposal): void {
    this.proposal = proposal;
    this.setback = undefined;
    this.pool = [];
    this.#isAbandoned = false;
    this.#past = { reached: { attempt: proposal.attempt } };
  }

  #gather(proposal: StarProposal, setback: Setback): void {
    const worker = this.#take(proposal);
    this.#current = new Gathering({ ...this.#options, proposal, worker }, setback);
  }

  #take({ settings }: StarProposal): SeatWorker {
    const worker = this.prepare(settings);
    this.#spare = undefined;
    return worker;
  }
}
