// The group in which shares are encrypted while N is checked: one of RFC 7919, with generator 2.
import { ProtocolError } from '../../codec/failure.ts';
import type { Residues } from '../../codec/residues.ts';
import type { Engine } from '../../math/engine.ts';
import { invert } from '../../math/euclid.ts';
import { productMod, twoTo } from '../../math/integers.ts';

export const GENERATOR = 2n;

/** The length of a secret key, and of an encryption's randomness. */
export const EXPONENT_BITS = 384;

/** ffdhe3072, ffdhe4096 and ffdhe6144. Each order is far above any product that passes the bit proof. */
const GROUPS = [
  { keyBits: 2048, bits: 3072, offset: 2_625_351n },
  { keyBits: 3072, bits: 4096, offset: 5_736_041n },
  { keyBits: 4096, bits: 6144, offset: 15_705_020n },
] as const;

/** The safe prime of RFC 7919, appendix A, from the digits of e. */
export function groupModulus(keyBits: number): bigint {
  const group = GROUPS.find((one) => keyBits <= one.keyBits);
  if (!group) throw new RangeError('No group is large enough for this key.');
  const { bits, offset } = group;
  // The 64 spare bits take up the rounding of each 1/k!.
  let e = 0n;
  for (let k = 1n, term = twoTo(bits - 130 + 64); term > 0n; term /= k++) e += term;
  return twoTo(bits) - twoTo(bits - 64) + (((e >> 64n) + offset) << 64n) - 1n;
}

/** A base and an exponent that is not negative. */
export type Factor = readonly [base: bigint, exponent: bigint];

/**
 * The numbers modulo a safe prime, without 0 and up to sign. That group has prime order, so whatever
 * a cheater sends is in it, and no test of membership is needed.
 */
export class Group {
  readonly modulus: bigint;
  readonly #engine: Engine;

  constructor(engine: Engine, keyBits: number) {
    this.modulus = groupModulus(keyBits);
    this.#engine = engine;
  }

  /** Each product of powers, all in one batch. */
  async products(lists: readonly (readonly Factor[])[]): Promise<bigint[]> {
    const { modulus } = this;
    const raised = await this.#engine.pow(
      lists.flat().map(([base, exponent]) => ({ base, exponent, modulus })),
    );
    return lists.map(({ length }) => productMod(raised.splice(0, length), modulus));
  }

  /** Many powers of one public base, by a table for exponents of up to `bits` bits. */
  powersOf(base: bigint, exponents: readonly bigint[], bits: number): Promise<bigint[]> {
    const { modulus } = this;
    return this.#engine.pow(
      exponents.map((exponent) => ({ base, exponent, modulus, fixedBase: bits })),
    );
  }

  multiply(a: bigint, b: bigint): bigint {
    return (a * b) % this.modulus;
  }

  divide(a: bigint, b: bigint): bigint {
    return this.multiply(a, invert(b, this.modulus));
  }

  equals(a: bigint, b: bigint): boolean {
    return a === b || a + b === this.modulus;
  }

  /** What to send, for the holders' elements to be multiplied place by place. */
  toVectors(values: readonly bigint[]): Residues[] {
    return [{ modulus: this.modulus, values }];
  }

  /** The elements that such a round gave. A product of 0 would satisfy any equation. */
  fromVectors(tag: string, products: readonly bigint[][]): bigint[] {
    const elements = products.flat();
    if (elements.includes(0n)) throw new ProtocolError({ code: 'zero-element', tag });
    return elements;
  }
}

/** The two halves of ⟨m; ρ⟩ = (g^ρ, g^m·K^ρ), for `Group.products`. */
export function encryption(key: bigint, m: bigint, rho: bigint): Factor[][] {
  return [
    [[GENERATOR, rho]],
    [
      [GENERATOR, m],
      [key, rho],
    ],
  ];
}
