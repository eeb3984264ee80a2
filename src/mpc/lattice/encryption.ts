// One party's terms in threshold Ring-LWE encryption (Chen et al., V-A). Every element is held as
// slots, and the letters are those of "Making triples" in docs/protocol/multipliers.md.
import { invert } from '../../math/euclid.ts';
import type { Words } from '../words.ts';
import type { Rings } from './ring.ts';

/** Uniform elements that nobody chose, and that serve one batch only. */
export interface PublicElements {
  readonly g: Words;
  readonly h: Words;
}

/** Adds Δ·m to an element, and gives it. Modulo the primes of Δ, that is zero. */
export function addPlaintext({ plain, spare }: Rings, element: Words, m: Words): Words {
  plain.addScaled(plain.within(element), spare.modulus, m);
  return element;
}

/**
 * s·c + error + Δ·m, in place of the error. Summed over the parties, it encrypts Σm under Σs. With no
 * plaintext, it is the public key.
 */
export function encryptionTerm(rings: Rings, c: Words, s: Words, error: Words, m?: Words): Words {
  const term = rings.whole.addProduct(error, s, c);
  return m ? addPlaintext(rings, term, m) : term;
}

/** b·h + u·g + v, in place of v. Without u·g + v, anyone could divide by h and read b. */
export function productTerm(
  { whole }: Rings,
  { g, h }: PublicElements,
  b: Words,
  u: Words,
  v: Words,
): Words {
  return whole.addProduct(whole.addProduct(v, u, g), b, h);
}

/** The sums of the parties' terms: the public key, the encryption of a, and the product's first half. */
export type Sums = Readonly<Record<'k' | 'd' | 'c', Words>>;

/**
 * factor·(b·d + u·k − s·c) + Δ·z, added to the flood. The bare noise would give away b and s.
 * Summed, it is Δ·(factor·ab + z) and noise.
 */
export function decryptionTerm(
  rings: Rings,
  { k, d, c }: Sums,
  { s, u, b, z, flood }: Readonly<Record<'s' | 'u' | 'b' | 'z' | 'flood', Words>>,
  factor: bigint,
): Words {
  const { whole } = rings;
  whole.addProduct(flood, b, d, factor);
  whole.addProduct(flood, u, k, factor);
  whole.addProduct(flood, s, c, -factor);
  return addPlaintext(rings, flood, z);
}

/** The slots of m, from Δ·m + noise. Modulo Δ, that is the noise alone. */
export function removeNoise({ plain, spare }: Rings, decrypted: Words): bigint[] {
  const unscale = invert(spare.modulus, plain.modulus);
  const noise = spare.extend(spare.within(decrypted), plain);
  const slots = plain.addScaled(plain.zero(), unscale, plain.within(decrypted));
  return plain.toIntegers(plain.addScaled(slots, -unscale, noise));
}
