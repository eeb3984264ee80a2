import type { Findings } from './findings.ts';
import { addressOf, type Line, quoted } from './grid.ts';

const BEFORE_THOUSANDS = /^\D{0,5}[1-9]\d{0,2}$/;
const THOUSANDS = /^\d{3}(?:\.\d+)?\D{0,5}$/;
const BEFORE_CENTS = /^\D{0,5}[\d.]{1,20}$/;
const CENTS = /^\d\d?(?:\s?\p{Sc})?$/u;
const NUMBER = /^\D{0,5}\d[\d.,]{0,30}\D{0,5}$/;
const NOTES = /note|notiz|comment|remark|memo|descri|bemerk|observ/i;

/** What a column that is not asked for holds, in the rows where no figure can have been split. */
interface Habit {
  numbers: number;
  texts: number;
  blanks: number;
}

/** A comma that may be inside a figure, and the column into which a number would then have moved. */
interface Split {
  readonly place: number;
  readonly into: number;
  readonly isCents: boolean;
}

/** An unquoted 1,200 is two cells, and moves every later cell into the wrong column. */
export class SplitFigures {
  readonly #header: Line;
  readonly #places: readonly number[];
  readonly #separator: string | undefined;
  /** For each column that is asked for, the next that is not. */
  readonly #habits = new Map<number, Habit>();
  readonly #into: number[] = [];
  #narrowest = Infinity;
  #widest = 0;

  /** `places` are the columns that hold figures. */
  constructor(header: Line, places: readonly number[], separator: string | undefined) {
    this.#header = header;
    this.#places = places;
    this.#separator = separator;
    if (separator !== ',') return;
    for (const place of places.toSorted((a, b) => a - b)) {
      let into = place + 1;
      while (places.includes(into)) into++;
      if (into >= (header.width ?? 0)) break;
      while (this.#into.length <= place) this.#into.push(into);
      this.#habits.set(into, { numbers: 0, texts: 0, blanks: 0 });
    }
  }

  /** Every line is looked at before any is checked. */
  lookAt(line: Line): void {
    this.#narrowest = Math.min(this.#narrowest, line.width ?? 0);
    this.#widest = Math.max(this.#widest, line.width ?? 0);
    const splits = this.#splitsIn(line);
    for (const [place, habit] of this.#habits) {
      const text = line.cells.get(place)?.text;
      if (text === undefined) habit.blanks++;
      else if (!NUMBER.test(text)) habit.texts++;
      else if (!splits.some(({ into, isCents }) => into === place && !isCents)) habit.numbers++;
    }
  }

  /** Whether the line's cells are in their columns. Otherwise `findings` learns why not. */
  isWhole(line: Line, findings: Findings): boolean {
    const { width: expected = Infinity } = this.#header;
    const { width = 0, cells } = line;
    const isUneven = this.#separator === ',' && this.#narrowest < this.#widest;
    if (width > expected && (isUneven || [...cells.keys()].some((place) => place >= expected))) {
      findings.problem(
        addressOf(line, expected),
        `lies beyond the last header, so a ${quoted(this.#separator ?? '')} may have split one of the row's cells in two`,
      );
      return false;
    }
    const split = this.#splitsIn(line).find((candidate) => this.#isLikely(candidate, line));
    if (!split) return true;
    const address = addressOf(line, split.place);
    if (findings.ask('commas', address)) return true;
    const figure = quoted([split.place, split.place + 1].map((at) => cells.get(at)?.text).join());
    const fault = `may be ${figure}, split in two at its comma: if so, put the figure in quotation marks`;
    findings.problem(address, fault, 'split');
    return false;
  }

  #splitsIn({ cells }: Line): Split[] {
    const splits: Split[] = [];
    this.#into.forEach((into, place) => {
      const [left = '', right = ''] = [cells.get(place)?.text, cells.get(place + 1)?.text];
      const isThousands = THOUSANDS.test(right) && BEFORE_THOUSANDS.test(left);
      const isCents = into === place + 1 && CENTS.test(right) && BEFORE_CENTS.test(left);
      if ((isThousands || isCents) && NUMBER.test(cells.get(into)?.text ?? '')) {
        splits.push({ place, into, isCents });
      }
    });
    return splits;
  }

  #isLikely({ place, into, isCents }: Split, { cells, width = 0 }: Line): boolean {
    const { numbers = 0, texts = 0, blanks = 0 } = this.#habits.get(into) ?? {};
    if (texts >= Math.max(numbers, 1) || NOTES.test(this.#header.cells.get(into)?.text ?? '')) {
      return true;
    }
    if (isCents) return false;
    if (width > this.#narrowest || cells.get(place + 1)?.text.startsWith('0')) return true;
    return numbers === 0 && (blanks > 0 || this.#places.includes(place));
  }
}
