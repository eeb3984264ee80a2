// The multiplier that resists all but one party. See "Oblivious transfer" in docs/protocol/multipliers.md.
import { at } from '../../codec/lists.ts';
import type { Residues } from '../../codec/residues.ts';
import { SmallCrt } from '../../math/crt.ts';
import { mod } from '../../math/integers.ts';
import type { Channel } from '../channel.ts';
import type { Multiplier, MultiplierKind, Products } from '../multiplier.ts';
import { smallFactors } from '../small-factors.ts';
import { linkUp, type OtLink, swap } from './extension.ts';
import { accept, type Cells, choiceBitsOf, correct, transfersFor } from './gilboa.ts';

/** Over all links, so a round's requests are 4 MiB whatever the number of parties. */
export const TRANSFERS_PER_ROUND = 2 ** 18;

/** Gilboa's multiplication by oblivious transfer, between every pair of parties. */
export const ot: MultiplierKind = {
  resists: (parties) => parties - 1,
  setUp: async (channel, rng) => new OtMultiplier(channel, await linkUp(channel, rng)),
};

interface Factored {
  readonly primes: readonly number[];
  readonly crt: SmallCrt;
}

class OtMultiplier implements Multiplier {
  readonly #channel: Channel;
  readonly #links: readonly OtLink[];
  readonly #factored = new Map<bigint, Factored>();

  constructor(channel: Channel, links: readonly OtLink[]) {
    this.#channel = channel;
    this.#links = links;
  }

  /** The traffic is quadratic in the length of a prime, so only small ones will do. */
  supports(modulus: bigint): boolean {
    return this.#factored.has(modulus) || smallFactors(modulus) !== undefined;
  }

  async mulOpen(tag: string, batches: readonly Products[]): Promise<bigint[][]> {
    const cells = this.#split(batches);
    const limit = TRANSFERS_PER_ROUND / this.#links.length;
    for (let start = 0, end = 0; start < cells.primes.length; start = end) {
      let transfers = 0;
      while (end < cells.primes.length && transfers < limit) {
        transfers += transfersFor(cells.primes[end++] as number);
      }
      await this.#crossMultiply(tag, partOf(cells, start, end), transfers);
    }
    // Any two honest parties' terms are masked by the pads between them.
    return this.#channel.reduce(`${tag}: open`, 'sum', this.#join(batches, cells));
  }

  /** Adds to this party's shares its part of xᵢ·yⱼ and xⱼ·yᵢ, for every other party j. */
  async #crossMultiply(tag: string, cells: Cells, transfers: number): Promise<void> {
    const [channel, links] = [this.#channel, this.#links];
    const choices = choiceBitsOf(cells, transfers);
    const chosen = await Promise.all(links.map(({ receiver }) => receiver.choose(choices)));
    const ours = chosen.map(({ request }) => request);
    const theirs = await swap(channel, `${tag}: choose`, ours, (request) => request);
    const answering = links.map(async ({ sender }, i) =>
      correct(cells, transfers, await sender.answer(at(theirs, i))),
    );
    await swap(channel, `${tag}: correct`, await Promise.all(answering), (corrections, i) =>
      accept(cells, choices, at(chosen, i).pads, corrections),
    );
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
