import { KeymootError } from '../codec/error.ts';
import { chunks, times } from '../codec/lists.ts';
import { abs, bitLength, twoTo } from '../math/integers.ts';
import { evaluate } from '../sharing/polynomial.ts';
import { type Packing, pastItsBound } from './numbers.ts';
import type { PublicKey } from './public-key.ts';

/** The top of a packed plaintext stays empty, so that a damaged ciphertext shows when decrypted. */
const SPARE_BITS = 64;

function usableBits({ n }: PublicKey): number {
  return bitLength(n) - SPARE_BITS;
}

export function packingFits(key: PublicKey, { slots, bits }: Packing): boolean {
  return slots >= 1 && bits >= 2 && slots * bits <= usableBits(key);
}

/** Signed mantissas of at most `limit` in size, in slots that hold `room` times as much. */
export function pack(
  key: PublicKey,
  mantissas: readonly bigint[],
  limit: bigint,
  room: number,
): { plaintext: bigint; packing: Packing }[] {
  if (limit < 1n) throw new KeymootError('The limit of packed numbers must be above 0.');
  if (!Number.isSafeInteger(room) || room < 1) {
    throw new KeymootError('The room for additions must be a whole number above 0.');
  }
  const bits = bitLength(limit * BigInt(room)) + 1;
  const slots = Math.floor(usableBits(key) / bits);
  if (slots < 1) throw new KeymootError('The limit is too large for this key.');
  return chunks(mantissas, slots).map((chunk) => ({
    plaintext: evaluate(chunk, twoTo(bits)),
    packing: { slots: chunk.length, bits },
  }));
}

export function unpack(plaintext: bigint, { slots, bits }: Packing, bound: bigint): bigint[] {
  let rest = plaintext;
  const mantissas = times(slots, () => {
    const mantissa = BigInt.asIntN(bits, rest);
    rest = (rest - mantissa) >> BigInt(bits);
    return mantissa;
  });
  if (rest !== 0n || mantissas.some((mantissa) => abs(mantissa) > bound)) throw pastItsBound();
  return mantissas;
}
