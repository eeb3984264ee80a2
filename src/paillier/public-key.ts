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

/** Whether all are units in (0, N²), as ciphertexts and partial decryptions are. It takes one gcd. */
export function areUnitsModSquare({ n }: PublicKey, xs: readonly bigint[]): boolean {
  const square = n * n;
  return xs.every((x) => x > 0n && x < square) && gcd(n, productMod(xs, n)) === 1n;
}
