// That ciphertexts hold short integers, and no fractions. See "Three tools" in docs/protocol/ceremony.md.
import { ProtocolError } from '../../codec/failure.ts';
import { at, times } from '../../codec/lists.ts';
import { sum, twoTo } from '../../math/integers.ts';
import type { Party } from '../party.ts';
import { EXPONENT_BITS, encryption, type Factor, GENERATOR, type Group } from './group.ts';

/**
 * Each halves a cheater's chance. Fewer masks with longer challenges would not do: a challenge of
 * any length passes a fraction with denominator m once in m tries.
 */
const MASKS = 48;
const MASK_EXTRA_BITS = 90;
const WEIGHT_BOUND = twoTo(64);

/** ⟨m; ρ⟩, as its two halves. */
export type Encrypted = readonly [bigint, bigint];

/** This holder's m and ρ in a ciphertext that is the product of everyone's. */
export interface JointCiphertext {
  readonly m: bigint;
  readonly rho: bigint;
  readonly product: Encrypted;
}

/** Throws unless every product holds an integer not much longer than `bits`. */
export async function proveShort(
  { channel, rng, sealed }: Party,
  group: Group,
  key: bigint,
  bits: number,
  ciphertexts: readonly JointCiphertext[],
): Promise<void> {
  const tag = 'bit proof';
  const [maskBits, rhoBits] = [bits + MASK_EXTRA_BITS, EXPONENT_BITS + MASK_EXTRA_BITS];
  const masks = rng.manyBelow(twoTo(maskBits), MASKS);
  const randomness = rng.manyBelow(twoTo(rhoBits), MASKS);
  const [ofMasks, firsts, ofKey] = await Promise.all([
    group.powersOf(GENERATOR, masks, maskBits),
    group.powersOf(GENERATOR, randomness, rhoBits),
    group.powersOf(key, randomness, rhoBits),
  ]);
  const ours = firsts.flatMap((first, k) => [first, group.multiply(at(ofMasks, k), at(ofKey, k))]);
  const masked = group.fromVectors(
    tag,
    await channel.reduce(`${tag}: masks`, 'product', group.toVectors(ours)),
  );

  const coin = await sealed.toss(tag);
  const challenges = ciphertexts.map(() => coin.manyBelow(2n, MASKS));
  const respond = (own: readonly bigint[], length: number, secret: 'm' | 'rho') => ({
    // The modulus of the sum is the bound that a response must keep to.
    modulus: BigInt(channel.parties) * twoTo(length + 1),
    values: own.map(
      (mask, k) => mask + sum(ciphertexts.map((one, j) => at(at(challenges, j), k) * one[secret])),
    ),
  });
  const responses = await channel.reduce(`${tag}: respond`, 'sum', [
    respond(masks, maskBits, 'm'),
    respond(randomness, rhoBits, 'rho'),
  ]);

  // The equations are checked as one, under weights that no other holder knows.
  const weights = rng.manyBelow(WEIGHT_BOUND, MASKS);
  const weigh = (values: readonly bigint[]): bigint =>
    sum(values.map((value, k) => value * at(weights, k)));
  const due = times(2, (half) => [
    ...weights.map((weight, k): Factor => [at(masked, 2 * k + half), weight]),
    ...ciphertexts.map(({ product }, j): Factor => [at(product, half), weigh(at(challenges, j))]),
  ]);
  const given = encryption(key, weigh(at(responses, 0)), weigh(at(responses, 1)));
  const sides = await group.products([...given, ...due]);
  const holds = [0, 1].every((half) => group.equals(at(sides, half), at(sides, 2 + half)));
  if (!holds) throw new ProtocolError({ code: 'bad-bit-proof' });
}
