// One batch of triples (Chen et al., Appendix D). See "Making triples" in docs/protocol/multipliers.md.
import { hash } from '../../codec/hash.ts';
import { at, times } from '../../codec/lists.ts';
import { mod } from '../../math/integers.ts';
import type { Rng } from '../../math/rng.ts';
import { type Channel, sumWords } from '../channel.ts';
import type { ProductOrder } from '../multiplier.ts';
import type { SealedRounds } from '../sealed-rounds.ts';
import type { Words } from '../words.ts';
import {
  decryptionTerm,
  encryptionTerm,
  type PublicElements,
  productTerm,
  removeNoise,
  type Sums,
} from './encryption.ts';
import { addExpansion } from './expansion.ts';
import { drawError, drawLimbs, drawTernary } from './noise.ts';
import { FLOOD_WORDS, maskBound } from './parameters.ts';
import type { Rings } from './ring.ts';

const VEIL_KEY_BYTES = 32;
const FLOOD_BITS = 32 * FLOOD_WORDS;

/** One party's shares of random a and b, and of c = ab (Beaver). A triple serves one product. */
export interface Triple {
  readonly a: bigint;
  readonly b: bigint;
  readonly c: bigint;
}

/** One party's means of making and proving batches. */
export interface Maker {
  readonly channel: Channel;
  readonly sealed: SealedRounds;
  readonly rings: Rings;
  readonly rng: Rng;
}

/** What one party put into a batch: short coefficients, and slots modulo P. */
export interface Secrets extends Readonly<Record<'s' | 'u' | 'eK' | 'eD' | 'v', Int32Array>> {
  /** ā = a/2, because the proof vouches only for twice a sum. */
  readonly halfA: Words;
  readonly b: Words;
}

export interface TripleBatch {
  /** For each order. */
  readonly triples: Triple[][];
  /** What `publicElement` expands. */
  readonly seed: Uint8Array;
  readonly sums: Sums;
  readonly secrets: Secrets;
}

/** g, h and h′ are numbers 0, 1 and 2. */
export function publicElement({ whole }: Rings, seed: Uint8Array, number: number): Promise<Words> {
  return addExpansion(whole.zero(), seed, number);
}

export async function publicElements(rings: Rings, seed: Uint8Array): Promise<PublicElements> {
  return { g: await publicElement(rings, seed, 0), h: await publicElement(rings, seed, 1) };
}

/** A party's numbers for the slots that are in use. */
export interface Slots extends Readonly<Record<'a' | 'b' | 'z', readonly bigint[]>> {
  readonly orders: readonly ProductOrder[];
}

export function drawSlots(
  { channel, rng }: Pick<Maker, 'channel' | 'rng'>,
  orders: readonly ProductOrder[],
): Slots {
  const draw = (): bigint[] =>
    orders.flatMap(({ modulus, count }) => rng.manyBelow(modulus, count));
  const [a, b] = [draw(), draw()];
  // ab is opened over the integers, so the mask must hide its size too.
  return { orders, a, b, z: rng.manyBelow(maskBound(channel.parties), a.length) };
}

/** Party 1 takes each opened ab + z, and every party takes off its own mask. */
export function triplesOf(
  { channel, rings }: Pick<Maker, 'channel' | 'rings'>,
  { orders, a, b, z }: Slots,
  decrypted: Words,
): Triple[][] {
  const masked = channel.self === 1 ? removeNoise(rings, decrypted) : undefined;
  let next = 0;
  return orders.map(({ modulus, count }) =>
    times(count, () => {
      const i = next++;
      return {
        a: at(a, i),
        b: at(b, i),
        c: mod((masked ? at(masked, i) : 0n) - at(z, i), modulus),
      };
    }),
  );
}

/** Fills orders for up to δ triples in all, under a key that serves this batch alone. */
export async function makeTriples(
  maker: Maker,
  orders: readonly ProductOrder[],
): Promise<TripleBatch> {
  const { channel, rings, rng } = maker;
  const { whole, plain } = rings;
  // Hashed from the transcript, so that nobody can choose an element with a trapdoor.
  const seed = hash('lattice batch', channel.transcript());
  const slots = drawSlots(maker, orders);
  const secrets: Secrets = {
    s: drawTernary(rng),
    u: drawTernary(rng),
    eK: drawError(rng),
    eD: drawError(rng),
    v: drawError(rng),
    halfA: plain.addScaled(plain.zero(), (plain.modulus + 1n) / 2n, plain.fromIntegers(slots.a)),
    b: plain.fromIntegers(slots.b),
  };
  const [s, u] = [whole.fromSmall(secrets.s), whole.fromSmall(secrets.u)];
  const b = plain.extend(secrets.b, whole);

  const { g, h } = await publicElements(rings, seed);
  const { k, c } = await sumVeiled(maker, {
    k: encryptionTerm(rings, g, s, whole.fromSmall(secrets.eK)),
    c: productTerm(rings, { g, h }, b, u, whole.fromSmall(secrets.v)),
  });
  // Only now, when the cheaters' part of the key is fixed, does anything go out under it.
  const ofD = encryptionTerm(rings, h, s, whole.fromSmall(secrets.eD), secrets.halfA);
  const sums = { k, c, d: await sumWords(channel, 'lattice: encrypt', ofD) };

  const flood = whole.fromCentred(drawLimbs(rng, FLOOD_BITS), FLOOD_BITS);
  const term = decryptionTerm(rings, sums, { s, u, b, z: plain.fromIntegers(slots.z), flood }, 2n);
  const decrypted = await sumWords(channel, 'lattice: decrypt', term);
  return { triples: triplesOf(maker, slots, decrypted), seed, sums, secrets };
}

/**
 * Two sums in which nobody can cancel or copy an honest term: each goes out under a uniform veil,
 * whose key stays sealed until both sums are fixed. The keys come as letters, which also shows that
 * everyone was given the same sums.
 */
async function sumVeiled(
  { channel, rng, sealed }: Maker,
  terms: Omit<Sums, 'd'>,
): Promise<Omit<Sums, 'd'>> {
  const ownKey = rng.bytes(VEIL_KEY_BYTES);
  const unseal = await sealed.seal('lattice: veil', ownKey, (key) => key);
  const k = await sumWords(channel, 'lattice: key', await addExpansion(terms.k, ownKey, 0));
  const c = await sumWords(channel, 'lattice: multiply', await addExpansion(terms.c, ownKey, 1));
  for (const key of (await unseal()).bodies) {
    await Promise.all([addExpansion(k, key, 0, -1), addExpansion(c, key, 1, -1)]);
  }
  return { k, c };
}
