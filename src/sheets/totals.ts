import type { SheetOutline } from './outline.ts';
import { type RowRun, RunningSums } from './runs.ts';

export interface Summary {
  /** Whether its whole label is a word for a total, and its figures add up. */
  readonly isCertain: boolean;
  /** Ends a sentence that starts with the row. */
  readonly reason: string;
}

export type Decision = 'skip' | 'keep' | undefined;

/** More rows than this that match a run, but are like any other and in no pattern, are chance. */
const MAX_PLAIN_MATCHES = 50;
/** In a table this long, some rows do so even if the figures have cents. */
const ROWS_SURE_TO_MATCH = 50_000;
/** Runs that lie elsewhere are many more, so fewer matches with them are taken seriously. */
const MAX_DISTANT_MATCHES = 3;
const MAX_ROWS_FOR_DISTANT = 200;
const MAX_BREAKDOWN_ROWS = 50;
/** So many rows, each given twice, look like departments of one. */
const LEAST_PAIRS = 3;
/** One at each end. With more totals, a table has subtotals, and a small one may look like any row. */
const MAX_GRAND_TOTALS = 2;

/** Finds the rows that may sum up others. Rows go by their place in the outline. */
class Search {
  readonly #outline: SheetOutline;
  readonly #decide: (number: number) => Decision;
  readonly #count: number;
  /** A total may or may not take in a row that is itself in doubt, so both sums are kept. */
  readonly #withoutDoubted: RunningSums;
  readonly #withDoubted: RunningSums;
  readonly #hasGaps: boolean;
  readonly #hasLabels: boolean;
  readonly #runs = new Map<number, RowRun>();
  readonly #reasons = new Map<number, string>();
  byChance = 0;

  constructor(outline: SheetOutline, decide: (number: number) => Decision) {
    const { numbers, series } = outline;
    this.#outline = outline;
    this.#decide = decide;
    this.#count = numbers.length;
    this.#withoutDoubted = new RunningSums(series, this.#count);
    this.#withDoubted = new RunningSums(series, this.#count);
    this.#hasGaps = outline.share((row) => outline.has(row, 'gap')) < 0.5;
    this.#hasLabels = outline.share((row) => outline.label(row) === 'none') <= 0.5;
  }

  summaries(): Map<number, Summary> {
    this.#scan(1);
    this.#scan(-1);
    this.#dropChance();
    this.#findBreakdowns();
    this.#findDistant();
    this.#findStragglers();
    const summaries = new Map<number, Summary>();
    for (let row = 0; row < this.#count; row++) {
      const reason = this.#reason(row);
      if (reason) summaries.set(this.#number(row), { isCertain: this.#isCertain(row), reason });
    }
    return summaries;
  }

  #number(row: number): number {
    return this.#outline.numbers[row] ?? 0;
  }

  #decision(row: number): Decision {
    return this.#decide(this.#number(row));
  }

  #isWorded(row: number): boolean {
    const label = this.#outline.label(row);
    return label !== 'other' && label !== 'none';
  }

  #isMarked(row: number): boolean {
    return this.#isWorded(row) || this.#outline.has(row, 'formula');
  }

  #hasGapBefore(row: number): boolean {
    return this.#hasGaps && this.#outline.has(row, 'gap');
  }

  #isApart(row: number): boolean {
    const isBare = this.#hasLabels && this.#outline.label(row) === 'none';
    return isBare || this.#isMarked(row) || this.#hasGapBefore(row);
  }

  /** Whether a run is still to be looked for. Part of a row's figures would match too easily. */
  #isOpen(row: number): boolean {
    return !this.#runs.has(row) && (this.#isMarked(row) || !this.#outline.has(row, 'unread'));
  }

  #isCertain(row: number): boolean {
    const [label, run] = [this.#outline.label(row), this.#runs.get(row)];
    if (!run?.isExact || this.#reasons.has(row)) return false;
    return label === 'total' || (label === 'total or name' && run.isSection && run.length > 1);
  }

  #isDoubted(row: number): boolean {
    if (this.#decision(row)) return this.#decision(row) === 'skip';
    return this.#runs.has(row) || this.#reasons.has(row) || this.#isMarked(row);
  }

  /** Whether the row is a summary beyond much doubt, so that no other total takes it in. */
  #isSettled(row: number): boolean {
    if (this.#decision(row)) return this.#decision(row) === 'skip';
    return this.#isMarked(row) && this.#runs.has(row);
  }

  #reason(row: number): string | undefined {
    const [other, run] = [this.#reasons.get(row), this.#runs.get(row)];
    if (other) return other;
    if (run) {
      const [first, last] = [this.#number(run.first), this.#number(run.last)];
      const what = first === last ? `row ${first}` : `the sum of rows ${first} to ${last}`;
      return `${run.isExact ? 'equals' : 'nearly equals'} ${what}, so it may be a total`;
    }
    if (this.#outline.has(row, 'formula'))
      return 'has a formula over other rows, so it may be a total';
    return this.#isWorded(row) ? 'has a label like that of a total or an average' : undefined;
  }

  /** Compares each row with the runs just above it, or just below it. */
  #scan(step: 1 | -1): void {
    const both = [this.#withoutDoubted, this.#withDoubted];
    for (const sums of both) sums.clear();
    for (let row = step > 0 ? 0 : this.#count - 1; row >= 0 && row < this.#count; row += step) {
      const isApart = this.#isApart(row);
      if (this.#isOpen(row)) {
        const without = this.#withoutDoubted.latestRun(row, isApart);
        const within = without?.isExact ? undefined : this.#withDoubted.latestRun(row, isApart);
        const run = within?.isExact ? within : (without ?? within);
        if (run) this.#runs.set(row, run);
      }
      const isDoubted = this.#isDoubted(row);
      const isEnd = isDoubted && (isApart || this.#runs.get(row)?.isSection);
      const startsSection = this.#hasGapBefore(step > 0 ? row : row + 1);
      if (startsSection) for (const sums of both) sums.startSection();
      this.#add(row);
      if (isEnd) for (const sums of both) sums.startSection();
    }
  }

  #add(row: number): void {
    if (!this.#isDoubted(row)) this.#withoutDoubted.add(row);
    if (!this.#isSettled(row)) this.#withDoubted.add(row);
  }

  /** In a long table of small or round figures, many rows equal their neighbours' sum. */
  #dropChance(): void {
    const { series } = this.#outline;
    const largest = series.map(({ figures }) =>
      figures.reduce(
        (most, figure, row) => (this.#runs.has(row) ? most : Math.max(most, Math.abs(figure) || 0)),
        0,
      ),
    );
    const isLarge = (row: number, times: number): boolean =>
      series.some(({ figures }, i) => Math.abs(figures[row] ?? 0) > times * (largest[i] ?? 0));
    const plain: number[] = [];
    let [tiled, real] = [0, 0];
    for (const [row, { first, last, isSection }] of this.#runs) {
      if (isLarge(row, 1.5) || this.#decision(row) === 'skip') real++;
      if (this.#isApart(row) || isSection || isLarge(row, 1)) continue;
      plain.push(row);
      // Real subtotals each begin where the one before ends.
      if (this.#runs.has(first < row ? first - 1 : last + 1)) tiled++;
    }
    const hasSubtotals = real > MAX_GRAND_TOTALS || tiled > 0.75 * plain.length;
    const isChance = plain.length > MAX_PLAIN_MATCHES || this.#count > ROWS_SURE_TO_MATCH;
    if (hasSubtotals || !isChance) return;
    for (const row of plain) this.#runs.delete(row);
    this.byChance = plain.length;
  }

  /** A few rows at either end may give the whole table again, by department or as its mean. */
  #findBreakdowns(): void {
    const both = [this.#withoutDoubted, this.#withDoubted];
    for (const sums of both) sums.clear();
    for (let row = 0; row < this.#count; row++) this.#add(row);
    const doubt = (rows: Iterable<number>, reason: string): void => {
      for (const row of rows) if (this.#isOpen(row)) this.#reasons.set(row, reason);
    };
    for (const sums of both) {
      const { rows } = sums;
      const reason = 'is one of a few rows that add up to all the others, so it may be a total';
      for (let size = 2; size <= Math.min(MAX_BREAKDOWN_ROWS, rows.length * 0.4); size++) {
        if (sums.isHalfway(size)) doubt(rows.subarray(0, size), reason);
        if (sums.isHalfway(rows.length - size)) doubt(rows.subarray(-size), reason);
      }
      if (sums.isMean(rows.length - 1)) doubt(rows.subarray(-1), 'equals the mean of the others');
    }
  }

  /** A subtotal need not stand next to its rows. */
  #findDistant(): void {
    const sums = this.#withoutDoubted;
    const { rows } = sums;
    if (this.#count > MAX_ROWS_FOR_DISTANT) return;
    const distantRun = (row: number): RowRun | undefined => {
      for (let start = 0; start < rows.length; start++) {
        for (let end = start + 2; end <= rows.length; end++) {
          const run = sums.run(row, start, end);
          if (run?.isExact && (row < run.first || row > run.last)) return run;
        }
      }
      return undefined;
    };
    const found = [...rows].flatMap((row) => {
      const run = this.#isOpen(row) ? distantRun(row) : undefined;
      return run ? [{ row, run: { ...run, isSection: false } }] : [];
    });
    for (const { row, run } of found) {
      if (found.length <= MAX_DISTANT_MATCHES || this.#isApart(row)) this.#runs.set(row, run);
    }
  }

  /** In a table that has totals, a row that none of them takes in may be a summary too. */
  #findStragglers(): void {
    const { series } = this.#outline;
    /** For each row, the end of the longest run that starts there. */
    const ends = new Int32Array(this.#count);
    for (const [row, { first, last }] of this.#runs) {
      if (this.#isDoubted(row)) ends[first] = Math.max(ends[first] ?? 0, last + 1);
    }
    const repeats = (row: number): boolean =>
      series.some(({ figures }) => figures[row]) &&
      series.every(({ figures }) => Object.is(figures[row], figures[row - 1]));
    const isInPairs =
      this.#count >= 2 * LEAST_PAIRS && ends.every((_, row) => repeats(row) === (row % 2 === 1));
    const hasTotals = isInPairs || ends.some(Boolean);
    let end = 0;
    let follows: string | undefined;
    for (let row = 0; row < this.#count; row++) {
      end = Math.max(end, ends[row] ?? 0);
      const isSummary = this.#runs.has(row) || this.#outline.label(row) === 'total';
      if (isSummary && this.#isSettled(row)) {
        follows = `follows the total in row ${this.#number(row)}, so it may be a summary too`;
        // A gross total takes in a net total and the tax below it, and the tax is still no row.
        end = 0;
      }
      if (row < end || this.#isDoubted(row)) continue;
      if (follows) {
        this.#reasons.set(row, follows);
      } else if (hasTotals && repeats(row) && this.#endsSection(row)) {
        this.#reasons.set(row, `equals row ${this.#number(row - 1)}, so it may be its subtotal`);
      }
    }
  }

  /** Whether this row and the one before it stand between totals, as a department of one would. */
  #endsSection(row: number): boolean {
    const isEdge = (other: number): boolean => other < 0 || this.#isDoubted(other);
    return isEdge(row - 2) && !isEdge(row - 1);
  }
}

/**
 * The rows that are or may be summaries, by their numbers, and how many more equal a run of rows by
 * chance. What is decided about one row settles no other, but it can bring a new doubt to light.
 */
export function findSummaries(
  outline: SheetOutline,
  decide: (number: number) => Decision,
): { readonly summaries: ReadonlyMap<number, Summary>; readonly byChance: number } {
  const search = new Search(outline, decide);
  return { summaries: search.summaries(), byChance: search.byChance };
}
