import { bigintToBytes } from '../codec/bytes.ts';
import { hash } from '../codec/hash.ts';
import { at, oneTo, times } from '../codec/lists.ts';
import type { Residues } from '../codec/residues.ts';
import { gcd } from '../math/euclid.ts';
import { evaluate, factorial, mod, twoTo } from '../math/integers.ts';
import { lagrangeAtZero } from '../math/lagrange.ts';
import { Rng, SEED_BYTES } from '../math/rng.ts';
import { type Channel, combine, exchange } from './channel.ts';
import type { Multiplier, MultiplierKind, Products } from './multiplier.ts';

/** Multiplication on Shamir shares of degree t = ⌊(n−1)/2⌋, for three or more parties. */
export const shamir: MultiplierKind = {
  resists: (parties) => Math.floor((parties - 1) / 2),

  async setUp(channel, rng) {
    const modulus = twoTo(8 * SEED_BYTES);
    const sent = rng.manyBelow(modulus, channel.parties);
    const received = await exchange(channel, 'pair seeds', (party) => [
      { modulus, values: [at(sent, party - 1)] },
    ]);
    const pairStreams = received.flat(2).map((theirs, i) => {
      return new Rng(hash('pair seed', bigintToBytes(theirs ^ at(sent, i))));
    });
    return new ShamirMultiplier(channel, rng, pairStreams);
  },
};

class ShamirMultiplier implements Multiplier {
  readonly #channel: Channel;
  readonly #rng: Rng;
  /** At index j − 1, the stream that only this party and party j can draw. */
  readonly #pairStreams: readonly Rng[];
  readonly #lagrange: bigint;

  constructor(channel: Channel, rng: Rng, pairStreams: readonly Rng[]) {
    this.#channel = channel;
    this.#rng = rng;
    this.#pairStreams = pairStreams;
    this.#lagrange = lagrangeAtZero(oneTo(channel.parties), channel.self, 1n);
  }

  /** Modulo a prime up to n, some party's point would be the secret itself. */
  supports(modulus: bigint): boolean {
    return gcd(modulus, factorial(this.#channel.parties)) === 1n;
  }

  async mulOpen(tag: string, batches: readonly Products[]): Promise<bigint[][]> {
    if (!batches.every(({ modulus }) => this.supports(modulus))) {
      throw new RangeError('Shamir sharing needs a modulus with no factor up to n.');
    }
    const points = await this.#share(`${tag}: share`, batches);
    const terms = batches.map(({ modulus, x, z }, b): Residues => {
      const own = at(points, b);
      // Bare, these points would give away the product polynomial, and with it the factors.
      const masks = this.#sharesOfZero(modulus, x.length);
      const values = masks.map((mask, i) => {
        const point = at(own, i) * at(own, x.length + i);
        return mod(this.#lagrange * point + (z ? at(z, i) : 0n) + mask, modulus);
      });
      return { modulus, values };
    });
    return this.#channel.reduce(`${tag}: open`, 'sum', terms);
  }

  /** For each batch, this party's points on the polynomials of every Σx, then of every Σy. */
  async #share(tag: string, batches: readonly Products[]): Promise<bigint[][]> {
    const degree = shamir.resists(this.#channel.parties);
    const sharings = batches.map(({ modulus, x, y }) => {
      const secrets = [...x, ...y];
      const random = times(degree, () => this.#rng.manyBelow(modulus, secrets.length));
      const polynomials = secrets.map((secret, i) => [secret, ...random.map((row) => at(row, i))]);
      return { modulus, values: secrets, polynomials };
    });
    const received = await exchange(this.#channel, tag, (party) =>
      sharings.map(({ modulus, polynomials }) => ({
        modulus,
        values: polynomials.map((polynomial) => mod(evaluate(polynomial, BigInt(party)), modulus)),
      })),
    );
    return combine('sum', sharings, received);
  }

  /** Each pair draws the same numbers; the lower party adds them and the higher subtracts them. */
  #sharesOfZero(modulus: bigint, count: number): bigint[] {
    const { self, parties } = this.#channel;
    let masks = times(count, () => 0n);
    for (const other of oneTo(parties).filter((party) => party !== self)) {
      const draws = at(this.#pairStreams, other - 1).manyBelow(modulus, count);
      masks = masks.map((mask, i) => (self < other ? mask + at(draws, i) : mask - at(draws, i)));
    }
    return masks;
  }
}
