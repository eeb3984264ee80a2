// Products modulo many small primes, taken apart into one cell for each prime and put together again.
import { at } from '../../codec/lists.ts';
import type { Residues } from '../../codec/residues.ts';
import { SmallCrt } from '../../math/crt.ts';
import { mod } from '../../math/integers.ts';
import type { Multiplier, Products } from '../multiplier.ts';
import { smallFactors } from '../small-factors.ts';
import { type Cells, transfersFor } from './gilboa.ts';

/** Adds to this party's shares its part of xᵢ·yⱼ and xⱼ·yᵢ, for every other party j. */
export type CrossMultiply = (tag: string, cells: Cells, transfers: number) => Promise<void>;

interface Factored {
  readonly primes: readonly number[];
  readonly crt: SmallCrt;
}

export class CellMultiplier implements Multiplier {
  readonly #limit: number;
  readonly #crossMultiply: CrossMultiply;
  readonly #factored = new Map<bigint, Factored>();

  /** `limit` is about the most transfers that go into one call of `crossMultiply`. */
  constructor(limit: number, crossMultiply: CrossMultiply) {
    this.#limit = limit;
    this.#crossMultiply = crossMultiply;
  }

  /** The traffic is quadratic in the length of a prime, so only small ones will do. */
  supports(modulus: bigint): boolean {
    return this.#factored.has(modulus) || smallFactors(modulus) !== undefined;
  }

  async terms(tag: string, batches: readonly Products[]): Promise<Residues[]> {
    const cells = this.#split(batches);
    for (let start = 0, end = 0; start < cells.primes.length; start = end) {
      let transfers = 0;
      while (end < cells.primes.length && transfers < this.#limit) {
        transfers += transfersFor(cells.primes[end++] as number);
      }
      await this.#crossMultiply(tag, partOf(cells, start, end), transfers);
    }
    // Any two honest parties' terms are masked by the pads between them.
    return this.#join(batches, cells);
  }

  #split(batches: readonly Products[]): Cells {
    const count = batches.reduce(
      (total, { modulus, x }) => total + x.length * this.#factor(modulus).primes.length,
      0,
    );
    const cells = {
      primes: new Uint16Array(count),
      x: new Uint16Array(count),
      y: new Uint16Array(count),
      shares: new Int32Array(count),
    };
    let next = 0;
    for (const { modulus, x, y } of batches) {
      const { primes, crt } = this.#factor(modulus);
      x.forEach((share, i) => {
        cells.primes.set(primes, next);
        cells.x.set(crt.split(mod(share, modulus)), next);
        cells.y.set(crt.split(mod(at(y, i), modulus)), next);
        next += primes.length;
      });
    }
    return cells;
  }

  /** This party's term of each result: its shares of the cross terms, its own xy, and its z. */
  #join(batches: readonly Products[], { shares }: Cells): Residues[] {
    let next = 0;
    return batches.map(({ modulus, x, y, z }) => {
      const { primes, crt } = this.#factor(modulus);
      const values = x.map((share, i) => {
        const cross = crt.join(primes.map((prime) => (shares[next++] as number) % prime));
        return mod(cross + share * at(y, i) + (z ? at(z, i) : 0n), modulus);
      });
      return { modulus, values };
    });
  }

  #factor(modulus: bigint): Factored {
    const known = this.#factored.get(modulus);
    if (known) return known;
    const primes = smallFactors(modulus);
    if (!primes) throw new RangeError('Oblivious transfer needs a product of small primes.');
    const factored = { primes, crt: new SmallCrt(primes) };
    this.#factored.set(modulus, factored);
    return factored;
  }
}

function partOf({ primes, x, y, shares }: Cells, start: number, end: number): Cells {
  return {
    primes: primes.subarray(start, end),
    x: x.subarray(start, end),
    y: y.subarray(start, end),
    shares: shares.subarray(start, end),
  };
}
