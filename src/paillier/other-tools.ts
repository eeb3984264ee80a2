import { KeymootError } from '../codec/error.ts';
import { bitLength } from '../math/integers.ts';
import { type Ciphertext, UNNAMED_KEY } from './ciphertext.ts';
import { type Encoding, MAX_EXPONENT, ORDINARY_BOUND } from './numbers.ts';
import { keyId, type PublicKey } from './public-key.ts';

const MIN_KEY_BITS = 1024;
const MAX_KEY_BITS = 8192;

/** A key from another tool, such as paillier-bigint's `PublicKey`. */
export function importKey({ n, g = n + 1n }: { n: bigint; g?: bigint }): PublicKey {
  const bits = bitLength(n);
  if (bits < MIN_KEY_BITS || bits > MAX_KEY_BITS) {
    throw new KeymootError(
      `The key has ${bits} bits, but one of ${MIN_KEY_BITS} to ${MAX_KEY_BITS} is needed.`,
    );
  }
  if (n % 2n !== 1n) throw new KeymootError('The key is damaged: its modulus is not odd.');
  if (g !== n + 1n) {
    throw new KeymootError(
      'The generator of this key is not N + 1, which paillier-bigint calls its simple variant.',
    );
  }
  return { n };
}

/** A ciphertext from paillier-bigint, or from python-paillier with its exponent. */
export function importCiphertext(value: bigint, exponent = 0, key?: PublicKey): Ciphertext {
  if (!Number.isInteger(exponent) || Math.abs(exponent) > MAX_EXPONENT) {
    throw new KeymootError(`An exponent is a whole number within ${MAX_EXPONENT} of 0.`);
  }
  return {
    keyId: key ? keyId(key) : UNNAMED_KEY,
    value,
    bound: ORDINARY_BOUND,
    exponent,
    origin: exponent === 0 ? 'imported' : 'floats',
  };
}

/** Whether python-paillier would read it as the same number. */
export function isPortable({ places, packing }: Pick<Encoding, 'places' | 'packing'>): boolean {
  return !places && !packing;
}

/** What python-paillier needs. If the exponent is 0, the value is all that paillier-bigint needs. */
export function exportCiphertext(ciphertext: Ciphertext): { value: bigint; exponent: number } {
  if (!isPortable(ciphertext)) {
    throw new KeymootError(
      'Other tools have no decimal places or packing, and would read this as another number, so encrypt and multiply for them with 0 places.',
    );
  }
  return { value: ciphertext.value, exponent: ciphertext.exponent ?? 0 };
}
