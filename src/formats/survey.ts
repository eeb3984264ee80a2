// Looks through a large file as it streams by, so that junk is refused without being held in memory.

import { encodingOf, piecesOf, type Source } from '../codec/source.ts';
import { NOT_JSON, NOT_KEYMOOT, TOO_MANY_ITEMS } from './json.ts';
import { JsonScanner } from './json-scanner.ts';

/** A file up to this size is simply read whole. */
export const SMALL_FILE_BYTES = 4 * 2 ** 20;

/** A larger file is made of files, each of which names its kind and is no longer than this. */
const MAX_UNNAMED_LENGTH = 64 * 2 ** 20;
/** Of a message before or after the file. */
const MAX_TEXT_AROUND = 2 ** 16;
/** A stream may give a whole file as one piece. */
const STEP_BYTES = 2 ** 16;
const KIND = /"keymoot\\?\/([a-z-]{1,40})"/g;
const LONGEST_KIND = 51;

export function kindsNamedIn(text: string): string[] {
  return Array.from(text.matchAll(KIND), ([, kind = '']) => kind);
}

/** Stops at the first flaw. */
export async function surveyOf(source: Source): Promise<Survey> {
  const survey = new Survey();
  for await (const piece of piecesOf(source)) {
    survey.read(piece);
    if (survey.flaw) break;
  }
  survey.end();
  return survey;
}

export class Survey {
  /** The kinds that the file names, its own and those of the files inside it. */
  readonly kinds = new Set<string>();
  /** Why it can be no Keymoot file, as soon as that shows. */
  flaw: string | undefined;
  readonly #scanner = new JsonScanner();
  #decoder: TextDecoder | undefined;
  #place: 'before' | 'inside' | 'after' = 'before';
  #around = 0;
  #unnamed = 0;
  #tail = '';

  read(bytes: Uint8Array): void {
    this.#decoder ??= new TextDecoder(encodingOf(bytes));
    for (let i = 0; i < bytes.length && !this.flaw; i += STEP_BYTES) {
      const text = this.#decoder.decode(bytes.subarray(i, i + STEP_BYTES), { stream: true });
      this.#noteKinds(text);
      this.#follow(text);
      if (this.#scanner.holdsTooManyItems) this.flaw = TOO_MANY_ITEMS;
      else if (this.#around > MAX_TEXT_AROUND || this.#unnamed > MAX_UNNAMED_LENGTH) {
        this.flaw = this.#cause();
      }
    }
  }

  /** There is no more to read. */
  end(): void {
    if (this.#place !== 'after') this.flaw ??= this.#cause();
  }

  #cause(): string {
    return this.kinds.size > 0 ? NOT_JSON : NOT_KEYMOOT;
  }

  #noteKinds(text: string): void {
    const joined = this.#tail + text;
    const named = kindsNamedIn(joined);
    for (const kind of named) this.kinds.add(kind);
    this.#unnamed = named.length > 0 ? 0 : this.#unnamed + text.length;
    this.#tail = joined.slice(-LONGEST_KIND);
  }

  #follow(text: string): void {
    const start = this.#place === 'before' ? text.indexOf('{') : 0;
    if (start < 0 || this.#place === 'after') {
      this.#around += text.length;
      return;
    }
    this.#place = this.#scanner.endIn(text.slice(start)) === undefined ? 'inside' : 'after';
  }
}
