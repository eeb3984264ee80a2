import { createReadStream } from 'node:fs';
import { KeymootError } from '../codec/error.ts';
import { MAX_FILE_BYTES, type Source } from '../files/load.ts';
import { UsageError } from './exit.ts';
import { whySystemRefused } from './system-errors.ts';

/** `/dev/stdin` cannot be opened when it is a socket, as it is under many process runners. */
export function isStandardInput(path: string): boolean {
  return path === '-' || path === '/dev/stdin';
}

/** Reads the files in turn, since thousands at once would run out of file descriptors. */
export async function readFiles<const Paths extends readonly string[]>(
  paths: Paths,
): Promise<{ [I in keyof Paths]: Source }> {
  if (paths.filter(isStandardInput).length > 1) {
    throw new UsageError('Only one file can come from standard input.');
  }
  const sources: Source[] = [];
  for (const path of paths) sources.push(await read(path));
  return sources as { [I in keyof Paths]: Source };
}

/**
 * Reads once, so a pipe works and what a holder is shown is what is then answered. A failure
 * surfaces when the content is asked for, so that one unreadable part does not stop `combine`.
 */
async function read(path: string): Promise<Source> {
  const name = isStandardInput(path) ? 'Standard input' : path || '""';
  const refused = (size: number, cause: string): Source => ({
    name,
    size,
    arrayBuffer: () => Promise.reject(new KeymootError(`The file cannot be read: ${cause}.`)),
  });
  try {
    const stream = isStandardInput(path) ? process.stdin : createReadStream(path);
    const pieces: Buffer<ArrayBuffer>[] = [];
    let size = 0;
    for await (const piece of stream) {
      size += piece.length;
      // A pipe or a device has no size to check beforehand, and may never end.
      if (size > MAX_FILE_BYTES) return refused(size, 'it is too large');
      pieces.push(piece);
    }
    return new File(pieces, name);
  } catch (error) {
    return refused(0, whySystemRefused(error));
  }
}
