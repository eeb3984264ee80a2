import { concatBytes } from './bytes.ts';
import { isRefusal, KeymootError } from './error.ts';

/** A file to read. A browser's `File` is one. */
export interface Source {
  readonly name: string;
  readonly size: number;
  arrayBuffer(): Promise<ArrayBuffer>;
  stream(): ReadableStream<Uint8Array>;
}

export function checkSize({ size }: Source, limit: number): void {
  if (size <= limit) return;
  const stated = limit < 2 ** 20 ? `${limit / 2 ** 10} KiB` : `${limit / 2 ** 20} MiB`;
  throw new KeymootError(`The file is too large: the limit is ${stated}.`);
}

/** Refuses a file past the limit without reading it. */
export async function contentOf(source: Source, limit: number): Promise<Uint8Array> {
  checkSize(source, limit);
  return new Uint8Array(await source.arrayBuffer().catch(unreadable));
}

/** The content as it comes. Whatever a loop leaves is never read. */
export async function* piecesOf(source: Source): AsyncGenerator<Uint8Array> {
  const reader = source.stream().getReader();
  try {
    for (;;) {
      const { value } = await reader.read().catch(unreadable);
      if (!value) return;
      yield value;
    }
  } finally {
    await reader.cancel().catch(() => {});
  }
}

export async function headOf(source: Source, length: number): Promise<Uint8Array> {
  let head: Uint8Array = new Uint8Array();
  for await (const piece of piecesOf(source)) {
    head = concatBytes(head, piece.subarray(0, length - head.length));
    if (head.length === length) break;
  }
  return head;
}

function unreadable(error: unknown): never {
  if (isRefusal(error)) throw error;
  throw new KeymootError('The file cannot be read; it may be a folder, or have moved or changed.');
}
