import { base64nopad } from '@scure/base';
import { KeymootError } from '../codec/error.ts';
import type { Source } from '../codec/source.ts';

// Recognises the age format (age-encryption.org/v1) without loading its cryptography.

/** Room for the largest share, in armour, saved again as UTF-16. */
export const MAX_AGE_BYTES = 4 * 2 ** 20;

const BINARY = 'age-encryption.org/';
const BEGIN = /-BEGIN\s+AGE\s+ENCRYPTED\s+FILE-/;
/** A page or a program may mention the first line, with no content after it. */
const ARMOUR = new RegExp(`${BEGIN.source}[^A-Za-z\\d]{0,99}[A-Za-z\\d+/]{16}`);
const END = /-END\s+AGE\s+ENCRYPTED\s+FILE/;

/** All that matters in armour is ASCII, and dropping the rest undoes UTF-16 and byte-order marks. */
function asciiIn(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).replace(/\P{ASCII}|\0/gu, '');
}

export function isAge(bytes: Uint8Array): boolean {
  if (bytes.length > MAX_AGE_BYTES) return false;
  const text = asciiIn(bytes).trimStart();
  // A title in a JSON file could look like armour.
  return text.startsWith(BINARY) || (!text.startsWith('{') && ARMOUR.test(text));
}

/** A file that cannot be read is not locked: its reader will say what is wrong with it. */
export async function isLocked(source: Source): Promise<boolean> {
  if (source.size > MAX_AGE_BYTES) return false;
  return source.arrayBuffer().then(
    (content) => isAge(new Uint8Array(content)),
    () => false,
  );
}

/**
 * The binary form of an age file. Armour may be quoted, indented, wrapped again or set in a letter:
 * the content is authenticated, so reading it loosely cannot give a wrong result.
 */
export function withoutArmour(bytes: Uint8Array): Uint8Array {
  const text = asciiIn(bytes);
  if (text.startsWith(BINARY)) return bytes;
  const [body = '', after] = text.split(BEGIN)[1]?.split(END) ?? [];
  try {
    if (after !== undefined) return base64nopad.decode(body.replace(/[^A-Za-z\d+/]/g, ''));
  } catch {
    // Refused below, like armour with no end.
  }
  throw new KeymootError('The file is damaged or cut short, so try another copy.');
}
