// A file crosses a link one piece at a time, each asked for, so that neither end ever queues more.
import { unshared } from '../codec/bytes.ts';

export const PIECE_BYTES = 2 ** 20;

export async function pieceOf(file: Blob, offset: number): Promise<Uint8Array> {
  return new Uint8Array(await file.slice(offset, offset + PIECE_BYTES).arrayBuffer());
}

export class Download {
  /** Where the next piece starts. */
  offset = 0;
  readonly #pieces: Uint8Array<ArrayBuffer>[] = [];

  /** Says whether it was the next piece of a file of that size. */
  add(offset: number, bytes: Uint8Array, size: number): boolean {
    if (offset !== this.offset || bytes.length !== Math.min(PIECE_BYTES, size - offset))
      return false;
    this.#pieces.push(unshared(bytes));
    this.offset += bytes.length;
    return true;
  }

  file(name: string): File {
    return new File(this.#pieces, name);
  }
}
