// The "simplest" oblivious transfer of Chou and Orlandi, on ristretto255, for random seeds.
import { ristretto255 } from '@noble/curves/ed25519.js';
import { concatBytes } from '../../codec/bytes.ts';
import { KeymootError } from '../../codec/error.ts';
import { hash } from '../../codec/hash.ts';
import { at, times } from '../../codec/lists.ts';
import type { Rng } from '../../math/rng.ts';
import { ofLength } from '../channel.ts';

const { Point } = ristretto255;
type Point = InstanceType<typeof Point>;

/** One transfer for each bit of security that the extension has. */
export const BASE_OTS = 128;

const POINT_BYTES = 32;
/** A table of this width pays for itself within 128 multiplications. */
const WINDOW_BITS = 5;

/** The side that ends with both seeds of each transfer. */
export class BaseSender {
  /** A = aG. */
  readonly offer: Uint8Array;
  readonly #a: bigint;

  constructor(rng: Rng) {
    this.#a = scalar(rng);
    this.offer = Point.BASE.multiply(this.#a).toBytes();
  }

  /** H(aB) and H(a(B − A)) for each B in the reply. The receiver can compute just one of them. */
  seeds(reply: Uint8Array): [Uint8Array, Uint8Array][] {
    ofLength(BASE_OTS * POINT_BYTES)(reply);
    const aA = readPoint(this.offer).multiply(this.#a);
    return times(BASE_OTS, (i) => {
      const b = reply.subarray(i * POINT_BYTES, (i + 1) * POINT_BYTES);
      const aB = readPoint(b).multiply(this.#a);
      return [seedOf(this.offer, i, b, aB), seedOf(this.offer, i, b, aB.subtract(aA))];
    });
  }
}

/** Answers an offer with B = bG + choice·A for each transfer, and keeps H(bA). */
export function chooseSeeds(
  rng: Rng,
  offer: Uint8Array,
  choices: readonly number[],
): { reply: Uint8Array; seeds: Uint8Array[] } {
  const a = readPoint(offer).precompute(WINDOW_BITS);
  const transfers = choices.map((choice, i) => {
    const b = scalar(rng);
    const bG = Point.BASE.multiply(b);
    const point = at([bG, bG.add(a)], choice).toBytes();
    return { point, seed: seedOf(offer, i, point, a.multiply(b)) };
  });
  return {
    reply: concatBytes(...transfers.map(({ point }) => point)),
    seeds: transfers.map(({ seed }) => seed),
  };
}

function scalar(rng: Rng): bigint {
  return 1n + rng.below(Point.Fn.ORDER - 1n);
}

function seedOf(offer: Uint8Array, index: number, reply: Uint8Array, shared: Point): Uint8Array {
  return hash('base ot', offer, index, reply, shared.toBytes());
}

function readPoint(bytes: Uint8Array): Point {
  try {
    const point = Point.fromBytes(bytes);
    if (!point.is0()) return point;
  } catch {
    // Refused below, like the identity.
  }
  throw new KeymootError('it holds something that is not a usable point');
}
