import { KeymootError } from '../codec/error.ts';
import type { Source } from '../codec/source.ts';
import { isLocked } from '../formats/age.ts';

/** What a file holds, as text, as bytes, or as a browser's `File`. Never its path. */
export type Content = string | Uint8Array | Blob;

export interface Locked {
  /** For a file that is, or is to be, a standard age file. */
  readonly passphrase?: string;
}

/**
 * `name` starts any refusal, unless the content has a name of its own.
 * @internal
 */
export function sourceOf(content: unknown, name: string): Source {
  if (content instanceof File) return content;
  if (typeof content === 'string' || content instanceof Uint8Array || content instanceof Blob) {
    return new File([content as BlobPart], name);
  }
  throw new KeymootError(`${name}: The content of a file is needed, as text or as bytes.`);
}

/** @internal */
export async function openSecret(
  content: unknown,
  name: string,
  { passphrase }: Locked,
): Promise<Source> {
  const source = sourceOf(content, name);
  if (passphrase === undefined || !(await isLocked(source))) return source;
  const { unlock } = await import('../formats/locked.ts');
  return unlock(source, passphrase);
}

/** @internal */
export async function saveSecret(file: File, { passphrase }: Locked): Promise<string> {
  if (passphrase === undefined) return file.text();
  const { lock } = await import('../formats/locked.ts');
  return (await lock(file, passphrase)).text();
}
