import type { Stage } from '../codec/failure.ts';

/** How many candidates have come through each step, from the sieve to the key. All of it is public. */
export interface Funnel {
  readonly sieved: number;
  /** Moduli opened and tested. */
  readonly opened: number;
  readonly passedTrialDivision: number;
  readonly passedScreen: number;
}

export interface Progress {
  readonly stage: Stage;
  readonly funnel: Funnel;
  /** How many moduli a search of this size opens on average. */
  readonly meanCandidates: number;
  /** Time spent searching so far. */
  readonly searchSeconds: number;
  /** A check has failed, and the holders are looking for the cause. */
  readonly isReplaying?: boolean;
}

/** Keeps the figures that a screen shows. The clock it reads never reaches a message. */
export class ProgressMeter {
  readonly #report: ((progress: Progress) => void) | undefined;
  #progress: Progress;
  #enteredAt = 0;

  constructor(meanCandidates: number, report?: (progress: Progress) => void) {
    const funnel = { sieved: 0, opened: 0, passedTrialDivision: 0, passedScreen: 0 };
    this.#progress = { stage: 'opening', funnel, meanCandidates, searchSeconds: 0 };
    this.#report = report;
  }

  enter(stage: Stage): void {
    this.#update({ stage });
    // A search may be taken up again.
    this.#enteredAt = performance.now() - 1000 * this.#progress.searchSeconds;
  }

  count(added: Partial<Funnel>): void {
    const funnel = { ...this.#progress.funnel };
    for (const step of Object.keys(added) as (keyof Funnel)[]) funnel[step] += added[step] ?? 0;
    this.#update({ funnel });
  }

  #update(change: Partial<Progress>): void {
    const before = this.#progress;
    const searching = before.stage === 'search';
    const searchSeconds = searching
      ? (performance.now() - this.#enteredAt) / 1000
      : before.searchSeconds;
    this.#progress = { ...before, searchSeconds, ...change };
    this.#report?.(this.#progress);
  }
}

/**
 * The mean time that the search still needs at its present rate. Past failures bring the end no
 * closer, so this does not count down.
 */
export function typicalSecondsLeft({
  stage,
  funnel,
  meanCandidates,
  searchSeconds,
}: Progress): number | undefined {
  if (stage !== 'search' || funnel.opened === 0) return undefined;
  return (meanCandidates * searchSeconds) / funnel.opened;
}
