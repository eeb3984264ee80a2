import { KeymootError } from '../codec/error.ts';
import type { Reading } from '../paillier/reading.ts';

/** The values as BigInts. Refuses a fraction. */
export function wholeNumbers({ exact }: Reading): bigint[] {
  return exact.map((text) => {
    if (/\.\d*[1-9]/.test(text)) throw new KeymootError('The result is not a whole number.');
    return BigInt(text.replace(/\..*/, ''));
  });
}
