import type { Rng } from '../math/rng.ts';
import type { Channel } from './channel.ts';

/** One party's additive shares for a batch of products with one modulus. Any integers will do. */
export interface Products {
  readonly modulus: bigint;
  readonly x: readonly bigint[];
  readonly y: readonly bigint[];
  /** Zero if absent. */
  readonly z?: readonly bigint[];
}

/** The one primitive that the ceremony is built on. */
export interface Multiplier {
  /** Its products cost so little that making a few too many beats waiting for the network. */
  readonly isLight?: boolean;
  /** Whether `mulOpen` takes this modulus. It must take all whose `smallFactors` are above n. */
  supports(modulus: bigint): boolean;
  /** Uniform shares, if the multiplier can draw ones that cost less in the next `mulOpen`. */
  draw?(modulus: bigint, count: number): Products;
  /** Reveals (Σx)(Σy) + Σz for each product of each batch, and nothing else. */
  mulOpen(tag: string, batches: readonly Products[]): Promise<bigint[][]>;
}

/** A way to multiply: whom it protects against, and its set-up step. */
export interface MultiplierKind {
  /** The most parties that can pool all they saw and still learn nothing. */
  resists(parties: number): number;
  setUp(channel: Channel, rng: Rng): Promise<Multiplier>;
}
