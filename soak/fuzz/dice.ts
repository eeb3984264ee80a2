import { hash } from '../../src/codec/hash.ts';
import { at } from '../../src/codec/lists.ts';
import { Rng } from '../../src/math/rng.ts';

/** All the choices of one case, which follow from its name. */
export class Dice {
  readonly #rng: Rng;

  constructor(name: string) {
    this.#rng = new Rng(hash('fuzz', name));
  }

  below(bound: number): number {
    return bound > 1 ? Number(this.#rng.below(BigInt(bound))) : 0;
  }

  oneIn(odds: number): boolean {
    return this.below(odds) === 0;
  }

  pick<T>(items: readonly T[]): T {
    return at(items, this.below(items.length));
  }

  bytes(length: number): Uint8Array {
    return this.#rng.bytes(length);
  }
}

/**
 * Gives a parser one input, and says whether it was accepted. A `KeymootError` counts as a clean
 * refusal too. Any other error is a finding.
 */
export type Attempt = (dice: Dice) => boolean | Promise<boolean>;

export interface Target {
  readonly name: string;
  /** How many cases the full trial runs. */
  readonly cases: number;
  /** Whether a case takes so long that the quick sample leaves it out. */
  readonly isSlow?: boolean;
  prepare(): Attempt | Promise<Attempt>;
}
