/** More commas and brackets than the longest transcript has. */
const MAX_ITEMS = 3_000_000;

const IN_STRING = /["\\]/g;
const BETWEEN_STRINGS = /["[\]{},]/g;

/** Finds the end of one JSON object, in text that may come in pieces, and keeps none of it. */
export class JsonScanner {
  #depth = 0;
  #items = 0;
  #isInString = false;
  /** 1 if the last piece ended in a backslash. */
  #skipped = 0;

  /** Parsed, 64 MiB of `{},` would take over a gigabyte. */
  get holdsTooManyItems(): boolean {
    return this.#items > MAX_ITEMS;
  }

  /** Where in this piece the object has ended, if it has. The first piece starts with its brace. */
  endIn(piece: string): number | undefined {
    let next = this.#skipped;
    while (!this.holdsTooManyItems) {
      const pattern = this.#isInString ? IN_STRING : BETWEEN_STRINGS;
      pattern.lastIndex = next;
      if (!pattern.test(piece)) break;
      next = pattern.lastIndex;
      const mark = piece[next - 1];
      if (mark === '\\') next++;
      else if (mark === '"') this.#isInString = !this.#isInString;
      else if (mark === '}' || mark === ']') this.#depth--;
      else this.#items++;
      if (mark === '{' || mark === '[') this.#depth++;
      if (this.#depth === 0) return next;
    }
    this.#skipped = Math.max(0, next - piece.length);
    return undefined;
  }
}
