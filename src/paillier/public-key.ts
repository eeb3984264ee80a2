import { toBase64url } from '../codec/bytes.ts';
import { hash } from '../codec/hash.ts';
import { gcd } from '../math/euclid.ts';
import { productMod } from '../math/integers.ts';

/** All that encryption needs. The generator is N + 1. */
export interface PublicKey {
  readonly n: bigint;
}

/** Comes from N alone, so ciphertexts outlive any change of holders. */
export function keyId({ n }: PublicKey): string {
  return toBase64url(hash('key id', n).subarray(0, 16));
}

/** Whether x is a unit in (0, N²), as every ciphertext and partial decryption is. */
export function isUnitModSquare({ n }: PublicKey, x: bigint): boolean {
  return x > 0n && x < n * n && gcd(n, x % n) === 1n;
}

/** `isUnitModSquare` for a whole list, at the price of one gcd. */
export function areUnitsModSquare({ n }: PublicKey, xs: readonly bigint[]): boolean {
  const square = n * n;
  return xs.every((x) => x > 0n && x < square) && gcd(n, productMod(xs, n)) === 1n;
}
