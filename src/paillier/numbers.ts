import { KeymootError } from '../codec/error.ts';
import { abs, bitLength, twoTo } from '../math/integers.ts';
import type { PublicKey } from './public-key.ts';

/** Bounds go up in steps this coarse, so that every ordinary value has the same one. */
const BOUND_STEP_BITS = 256;

/** Longer than any number that a key can hold, and short enough to parse at once. */
const MAX_TYPED_LENGTH = 5000;

/** The largest size of a signed value. As in python-paillier, the middle third means overflow. */
export function maxValue({ n }: PublicKey): bigint {
  return n / 3n - 1n;
}

/** The public bound on a fresh value's size. Refuses a value that the key cannot hold. */
export function boundFor(key: PublicKey, value: bigint): bigint {
  const max = maxValue(key);
  if (abs(value) > max) {
    const digits = max.toString().length - 1;
    throw new KeymootError(`The number is too large for this key, which holds ${digits} digits.`);
  }
  const steps = Math.max(1, Math.ceil(bitLength(value) / BOUND_STEP_BITS));
  const bits = steps * BOUND_STEP_BITS;
  return bits < bitLength(max) ? twoTo(bits) : max;
}

/** The signed value of a decrypted residue, which must respect its ciphertext's bound. */
export function signedValue(key: PublicKey, residue: bigint, bound: bigint): bigint {
  const value = residue > key.n / 2n ? residue - key.n : residue;
  if (abs(value) > bound) {
    throw new KeymootError(
      'The result is larger than its ciphertext allows, so the ciphertext is damaged or has overflowed.',
    );
  }
  return value;
}

/** Reads a whole number as someone typed it, and never guesses what a comma or a point means. */
export function parseInteger(typed: string): bigint {
  const text = typed.trim().replace(/^\u2212/, '-');
  if (text.length > MAX_TYPED_LENGTH) throw new KeymootError('The number is too long for any key.');
  if (/^[+-]?\d+$/.test(text)) return BigInt(text);
  if (/^[+-]?[\d.,' ]+$/.test(text)) {
    throw new KeymootError('Write a whole number in digits alone, with no comma, point or space.');
  }
  throw new KeymootError('That is not a whole number: write digits alone, such as 42 or -7.');
}
