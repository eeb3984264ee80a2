// The arithmetic of summary rows. Floats are enough to raise a doubt, and none reaches an entry.

/** One column's figures, by row, in units of its last decimal place. A missing one is NaN. */
export interface Series {
  readonly figures: Float64Array;
  readonly places: number;
}

/** Rows that follow one another, as indexes into the series, and how a row compares with their sum. */
export interface RowRun {
  readonly first: number;
  readonly last: number;
  readonly length: number;
  /** In every column in which the row has a figure. */
  readonly isExact: boolean;
  /** Whether the run goes back to the table's edge, a gap or another summary. */
  readonly isSection: boolean;
}

/** Rounding never explains more than this part of a figure. */
const MAX_ROUNDING = 0.02;
/** A row that stands apart may have been rounded to thousands. */
const COARSE_ROUNDING = 0.01;
const FLOAT_NOISE = 2 ** -50;
/** With fewer rows, a match in only one column is likely chance: 1, 2, 3. */
const ROWS_BEYOND_CHANCE = 3;
/** Every length of run is tried in a small table, and in a large one about this many in all. */
const RUNS_TRIED = 4_000_000;
const LEAST_REACH = 16;

/** The coarsest of 1, 10, 100… up to `most` that divides the figure. */
function unitOf(figure: number, most: number): number {
  let unit = most;
  while (unit > 1 && figure % unit) unit /= 10;
  return unit;
}

/** Running sums over some of a table's rows, in the order in which they are added. */
export class RunningSums {
  readonly #columns: readonly (Series & { whole: number; unit: number; sums: Float64Array })[];
  readonly #rows: Int32Array;
  readonly #reach: number;
  #length = 0;
  #section = 0;

  constructor(table: readonly Series[], rows: number) {
    this.#columns = table.map(({ figures, places }) => ({
      figures,
      places,
      whole: 10 ** places,
      unit: figures.reduce((unit, figure) => unitOf(figure, unit), 10 ** places),
      sums: new Float64Array(rows + 1),
    }));
    this.#rows = new Int32Array(rows);
    this.#reach = Math.max(LEAST_REACH, Math.floor(RUNS_TRIED / rows));
  }

  /** The rows that were added, but for those of zeros, which would only pad a run. */
  get rows(): Int32Array {
    return this.#rows.subarray(0, this.#length);
  }

  clear(): void {
    this.#length = 0;
    this.#section = 0;
  }

  startSection(): void {
    this.#section = this.#length;
  }

  add(row: number): void {
    if (!this.#columns.some(({ figures }) => figures[row])) return;
    const end = this.#length++;
    this.#rows[end] = row;
    for (const { figures, sums } of this.#columns) {
      sums[end + 1] = (sums[end] ?? 0) + (figures[row] || 0);
    }
  }

  /** A run of the latest rows that adds up to this one. For a row that stands apart, one will do. */
  latestRun(row: number, isApart: boolean): RowRun | undefined {
    const lead = this.#columns.find(({ figures }) => figures[row]);
    if (!lead) return undefined;
    const { sums, figures } = lead;
    const end = this.#length;
    const latest = end - (isApart ? 1 : 2);
    const figure = figures[row] ?? 0;
    const wanted = (sums[end] ?? 0) - figure;
    const slack = Math.abs(figure) * MAX_ROUNDING;
    let best: RowRun | undefined;
    const tryFrom = (start: number): void => {
      if (best?.isExact || start < 0 || start > latest) return;
      const run = this.run(row, start, end, isApart);
      if (run && (run.isExact || !best)) best = run;
    };
    tryFrom(this.#section);
    if (this.#section > 0) tryFrom(0);
    for (let start = latest; start >= Math.max(0, end - this.#reach); start--) {
      if (Math.abs((sums[start] ?? 0) - wanted) <= slack) tryFrom(start);
    }
    if (end > this.#reach) {
      // Where no figure is negative the sums only rise, so a long run is found by halving.
      let [low, high] = [0, end];
      while (low < high) {
        const middle = (low + high) >>> 1;
        if ((sums[middle] ?? 0) < wanted) low = middle + 1;
        else high = middle;
      }
      tryFrom(low);
      tryFrom(low - 1);
    }
    return best;
  }

  /** The added rows from `start` up to `end`, if this row may be their total. */
  run(row: number, start: number, end: number, isApart = false): RowRun | undefined {
    const length = end - start;
    let [summed, averaged, off, isExact] = [0, 0, 0, true];
    for (const { figures, sums, unit, whole } of this.#columns) {
      const figure = figures[row] ?? 0;
      if (Number.isNaN(figure)) continue;
      const sum = (sums[end] ?? 0) - (sums[start] ?? 0);
      const [gap, size] = [Math.abs(figure - sum), Math.abs(figure)];
      const own = unitOf(figure, whole);
      const rounding = Math.min((length * unit + own) / 2, size * MAX_ROUNDING);
      const isEqual = gap <= Math.abs(sums[end] ?? 0) * FLOAT_NOISE;
      isExact &&= isEqual;
      if (
        isEqual ||
        gap <= Math.max(rounding, isApart && length > 1 ? size * COARSE_ROUNDING : 0)
      ) {
        if (figure !== 0) summed++;
      } else if (Math.abs(figure - sum / length) <= own / 2) averaged++;
      else off++;
    }
    const isSection = start === 0 || start === this.#section;
    const isPartial = isSection && length >= (off > 0 ? ROWS_BEYOND_CHANCE : 2);
    if (summed === 0 || (off + averaged > 0 && !isPartial)) return undefined;
    const ends = [this.#rows[start] ?? 0, this.#rows[end - 1] ?? 0];
    return { first: Math.min(...ends), last: Math.max(...ends), length, isExact, isSection };
  }

  /** Whether the added row at this place is the mean of all the others, and these differ. */
  isMean(place: number): boolean {
    const [row, others] = [this.#rows[place] ?? 0, this.#length - 1];
    const given = this.#columns.filter(({ figures }) => figures[row]);
    const differ = given.some(({ figures }) => this.rows.some((i) => figures[i] !== figures[row]));
    return (
      others >= ROWS_BEYOND_CHANCE &&
      differ &&
      given.every(({ figures, sums, unit }) => {
        const figure = figures[row] ?? 0;
        const gap = Math.abs(((sums[this.#length] ?? 0) - figure) / others - figure);
        return gap <= Math.min(unit / 2, Math.abs(figure) * MAX_ROUNDING ** 2);
      })
    );
  }

  /** Whether the added rows before this place add up to as much as the rest. */
  isHalfway(place: number): boolean {
    const halves = this.#columns.map(({ sums, unit }) => {
      const [before, all] = [sums[place] ?? 0, sums[this.#length] ?? 0];
      const rounding = Math.min((this.#length * unit) / 2, Math.abs(before) * MAX_ROUNDING ** 2);
      return { before, isEqual: Math.abs(all - 2 * before) <= rounding };
    });
    return halves.every(({ isEqual }) => isEqual) && halves.some(({ before }) => before !== 0);
  }
}
