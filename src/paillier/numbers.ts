import { KeymootError } from '../codec/error.ts';
import { abs, twoTo } from '../math/integers.ts';
import type { PublicKey } from './public-key.ts';

/** Several mantissas in one plaintext: the first in the lowest `bits` bits, and so on. */
export interface Packing {
  readonly slots: number;
  readonly bits: number;
}

/** What a plaintext means: a signed mantissa m stands for m · 16^exponent / 10^places. It is public. */
export interface Encoding {
  /** A limit on the size of m, or of each packed m, so that no result can wrap unnoticed. */
  readonly bound: bigint;
  /** Absent means 0. */
  readonly places?: number;
  /** python-paillier's `e`. Absent means 0. */
  readonly exponent?: number;
  /**
   * Set if another tool encrypted any part of it, which makes the bound an assumption. It is
   * `floats` if every part was one of python-paillier's floats.
   */
  readonly origin?: 'imported' | 'floats';
  readonly packing?: Packing;
}

/** Far past the exponent of any double, or of a product of three. */
export const MAX_EXPONENT = 1024;

/** The bound of every value that states no limit, which an imported one is assumed to have too. */
export const ORDINARY_BOUND = twoTo(256);
/** The same for plain factors, which a product's bound would otherwise give away. */
export const ORDINARY_FACTOR_BOUND = twoTo(128);

/** The largest size of a signed value. As in python-paillier, the middle third means overflow. */
export function maxValue({ n }: PublicKey): bigint {
  return n / 3n - 1n;
}

/** The largest bound that the key, or a packed slot, has room for. */
export function plaintextLimit(key: PublicKey, packing?: Packing): bigint {
  return packing ? twoTo(packing.bits - 1) - 1n : maxValue(key);
}

export function capped(bound: bigint, room: bigint): bigint {
  if (bound > room) return room;
  return bound;
}

export function overflow(packing?: Packing): KeymootError {
  return new KeymootError(
    packing
      ? 'The result could overflow the room that these numbers were packed with.'
      : 'These numbers are so large that the result could overflow the key.',
  );
}

export function pastItsBound(): KeymootError {
  return new KeymootError(
    'The result is larger than its ciphertext allows, so the ciphertext is damaged or has overflowed.',
  );
}

/** The signed value of a decrypted residue, which must respect its ciphertext's bound. */
export function signedValue(key: PublicKey, residue: bigint, bound: bigint): bigint {
  const value = residue > key.n / 2n ? residue - key.n : residue;
  if (abs(value) > bound) throw pastItsBound();
  return value;
}

/** How many numbers these plaintexts hold. */
export function countNumbers(encodings: readonly Encoding[]): number {
  return encodings.reduce((count, { packing }) => count + (packing?.slots ?? 1), 0);
}
