// Products and quotients of shares. See "Arithmetic on shares" in docs/protocol/ceremony.md.
import { ProtocolError } from '../codec/failure.ts';
import { at, times } from '../codec/lists.ts';
import type { Residues } from '../codec/residues.ts';
import { bitLength, mod, twoTo } from '../math/integers.ts';
import { crtModulus } from '../math/primes.ts';
import type { Rng } from '../math/rng.ts';
import { SIGMA } from '../sharing/bounds.ts';
import type { Channel } from './channel.ts';
import type { Multiplier, Products } from './multiplier.ts';

/** One party's means of computing on additive shares. */
export interface Calculator {
  readonly channel: Channel;
  readonly multiplier: Multiplier;
  readonly rng: Rng;
}

/** A share of an integer, and the public bound D on every party's share. */
export interface BoundedShare {
  readonly share: bigint;
  readonly bound: bigint;
}

/** Fresh shares of uniform factors. Every party asks for the same, and multiplies them once. */
export function drawFactors(
  { multiplier, rng }: Calculator,
  modulus: bigint,
  count: number,
): Products {
  return (
    multiplier.draw?.(modulus, count) ?? {
      modulus,
      x: rng.manyBelow(modulus, count),
      y: rng.manyBelow(modulus, count),
    }
  );
}

/** MulOpen for any moduli: those that the multiplier cannot take go through Lift. */
export async function mulOpen(
  party: Calculator,
  tag: string,
  batches: readonly Products[],
): Promise<bigint[][]> {
  const { multiplier } = party;
  const taken = batches.map((batch) =>
    multiplier.supports(batch.modulus) ? batch : lift(party, batch),
  );
  const opened = await multiplier.mulOpen(tag, taken);
  return batches.map(({ modulus }, b) => at(opened, b).map((value) => value % modulus));
}

/** The same products over the integers, with a random multiple of m to hide the quotient. */
function lift({ channel, rng }: Calculator, { modulus: m, x, y, z }: Products): Products {
  const n = BigInt(channel.parties);
  const masks = rng.manyBelow(twoTo(SIGMA) * n * n * m, x.length);
  return {
    modulus: liftModulus(channel.parties, bitLength(twoTo(SIGMA + 1) * n ** 3n * m * m)),
    x: x.map((share) => mod(share, m)),
    y: y.map((share) => mod(share, m)),
    z: masks.map((rho, i) => mod(z ? at(z, i) : 0n, m) + m * rho),
  };
}

const liftModuli = new Map<string, bigint>();

/** Ω, by length alone, so that candidates share it and a multiplier prepares for it once. */
function liftModulus(parties: number, bits: number): bigint {
  const label = `${parties} ${bits}`;
  const modulus = liftModuli.get(label) ?? crtModulus(parties, twoTo(bits));
  liftModuli.set(label, modulus);
  return modulus;
}

/** Burkhardt's Figure 4.1: shares in [0, m) of each (Σx)(Σy) mod m. A uniform z hides the opening. */
export async function mulShared(
  party: Calculator,
  tag: string,
  batches: readonly Omit<Products, 'z'>[],
): Promise<bigint[][]> {
  const masked = batches.map((batch) => ({
    ...batch,
    z: party.rng.manyBelow(batch.modulus, batch.x.length),
  }));
  const opened = await mulOpen(party, tag, masked);
  const first = party.channel.self === 1;
  return masked.map(({ modulus, z }, b) =>
    at(opened, b).map((w, i) => mod((first ? w : 0n) - at(z, i), modulus)),
  );
}

/** Multiplies shared factors in pairs until each list, of one length, is down to `left` of them. */
export async function multiplyDown(
  party: Calculator,
  tag: string,
  lists: readonly Residues[],
  left: 1 | 2,
): Promise<readonly Residues[]> {
  const length = lists[0]?.values.length ?? 0;
  if (length <= left) return lists;
  const pairs = length >> 1;
  const batches = lists.map(({ modulus, values }) => ({
    modulus,
    x: times(pairs, (i) => at(values, 2 * i)),
    y: times(pairs, (i) => at(values, 2 * i + 1)),
  }));
  const products = await mulShared(party, tag, batches);
  const shorter = lists.map(({ modulus, values }, l) => ({
    modulus,
    values: [...at(products, l), ...values.slice(2 * pairs)],
  }));
  return multiplyDown(party, tag, shorter, left);
}

/** D: no share that MulInt gives is as large. */
export function mulIntBound(parties: number, limit: bigint): bigint {
  return BigInt(parties + 1) * twoTo(SIGMA) * limit;
}

/** MulInt: integer shares of (Σx)(Σy), which must lie in [0, limit). */
export async function mulInt(
  party: Calculator,
  tag: string,
  x: bigint,
  y: bigint,
  limit: bigint,
): Promise<BoundedShare> {
  const { self, parties } = party.channel;
  const mask = party.rng.below(twoTo(SIGMA) * limit);
  const bound = mulIntBound(parties, limit);
  const modulus = crtModulus(parties, bound);
  const opened = await mulOpen(party, tag, [{ modulus, x: [x], y: [y], z: [mask] }]);
  const masked = at(opened.flat(), 0);
  // Later masks are sized by this bound, so party 1's share must really keep to it.
  if (masked >= bound) {
    throw new ProtocolError({ code: 'value-too-large', tag });
  }
  return { share: self === 1 ? masked - mask : -mask, bound };
}

/**
 * Div: shares of (Σx − remainder)/divisor, where Σx ≡ remainder. It publishes each share modulo
 * the divisor, so every use needs its own argument that this is harmless.
 */
export async function divide(
  channel: Channel,
  tag: string,
  x: bigint,
  divisor: bigint,
  remainder: bigint,
): Promise<bigint> {
  const low = mod(x, divisor);
  const modulus = BigInt(channel.parties) * divisor;
  const lows = await channel.reduce(tag, 'sum', [{ modulus, values: [low] }]);
  const excess = at(lows.flat(), 0) - remainder;
  if (excess % divisor !== 0n) {
    throw new ProtocolError({ code: 'bad-remainders', tag });
  }
  return (x - low) / divisor + (channel.self === 1 ? excess / divisor : 0n);
}
