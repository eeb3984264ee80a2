// Threshold Ring-LWE encryption (Chen et al., V-A).
import { invert } from '../../math/euclid.ts';
import type { Words } from '../words.ts';
import type { Noise } from './noise.ts';
import { FLOOD_BOUND, P, SCALE } from './parameters.ts';
import type { Rings } from './ring.ts';

/**
 * d = s·c + Δ·m + noise, where s is the sum of everyone's secrets. All are held as slots.
 * In docs/protocol/multipliers.md the public key's (c, d) is (g, k), and a fresh encryption's is (h, d).
 */
export interface RingCiphertext {
  readonly c: Words;
  readonly d: Words;
}

/**
 * One party's part in threshold Ring-LWE encryption, after Chen et al. (Diogenes, section V).
 * Each method gives a term: the parties' terms add up to what it describes.
 */
export class LatticeShare {
  readonly #rings: Rings;
  readonly #noise: Noise;
  readonly #secret: Words;

  constructor(rings: Rings, noise: Noise) {
    this.#rings = rings;
    this.#noise = noise;
    this.#secret = this.#small(noise.ternary());
  }

  /**
   * The d of an encryption of Σm, for a uniform c that nobody chose and that is never used again.
   * With no plaintext, (c, d) is the public key.
   */
  encrypt(c: Words, plaintext?: Words): Words {
    const d = this.#rings.whole.addProduct(this.#small(this.#noise.error()), this.#secret, c);
    return plaintext ? this.#addPlaintext(d, plaintext) : d;
  }

  /** From an encryption of x, one of x·Σy + Σz. Only c may be published: d is for `decrypt`. */
  multiply(publicKey: RingCiphertext, x: RingCiphertext, y: Words, z: Words): RingCiphertext {
    const { whole, plain, spare } = this.#rings;
    const factor = whole.zero();
    plain.within(factor).values.set(y.values);
    spare.within(factor).values.set(plain.extend(y, spare).values);
    // Without a fresh encryption of zero, anyone could divide c by x's and read y.
    const u = this.#small(this.#noise.ternary());
    const c = whole.addProduct(this.#small(this.#noise.error()), u, publicKey.c);
    const d = whole.addProduct(whole.zero(), u, publicKey.d);
    return {
      c: whole.addProduct(c, factor, x.c),
      d: this.#addPlaintext(whole.addProduct(d, factor, x.d), z),
    };
  }

  /** Δ·m + noise, from the sum of all c and this party's own term of d. */
  decrypt({ c, d }: RingCiphertext): Words {
    const { whole } = this.#rings;
    // The bare noise would give away the factor y and the secret.
    const flood = whole.forward(whole.fromLimbs(this.#noise.flood(), -FLOOD_BOUND));
    return whole.addProduct(whole.addScaled(flood, 1n, d), this.#secret, c, -1n);
  }

  #small(coefficients: Int32Array): Words {
    const { whole } = this.#rings;
    return whole.forward(whole.fromSmall(coefficients));
  }

  /** Modulo the primes of Δ, Δ·m is zero. */
  #addPlaintext(d: Words, plaintext: Words): Words {
    const { plain } = this.#rings;
    plain.addScaled(plain.within(d), SCALE, plaintext);
    return d;
  }
}

/** The slots of m, from Δ·m + noise. Modulo Δ, that is the noise alone. */
export function removeNoise({ plain, spare }: Rings, decrypted: Words): bigint[] {
  const unscale = invert(SCALE, P);
  const noise = spare.extend(spare.within(decrypted), plain);
  const slots = plain.addScaled(plain.zero(), unscale, plain.within(decrypted));
  return plain.toIntegers(plain.addScaled(slots, -unscale, noise));
}
