import { at, times } from '../codec/lists.ts';
import { SmallCrt } from '../math/crt.ts';
import type { Calculator } from '../mpc/arithmetic.ts';
import type { Products } from '../mpc/multiplier.ts';
import type { SearchShape } from './shape.ts';

/** Primes below this lose many pairs, so they are drawn for apart, and more often. */
const WASTEFUL_BELOW = 50;

/** Shares of a p and a q that no sieve prime divides, and their public product modulo M. */
export interface SievedPair {
  readonly p: bigint;
  readonly q: bigint;
  readonly residue: bigint;
}

/** For one prime, the unused pairs: this party's shares of x and y, and the public xy. */
interface Queue {
  readonly prime: number;
  readonly x: number[];
  readonly y: number[];
  readonly xy: number[];
}

/** Primes whose pairs are drawn together, as one product modulo all of them. */
interface Bucket {
  readonly queues: readonly Queue[];
  readonly crt: SmallCrt;
}

/** The sieve of Diogenes (Chen et al.), which builds p and q from residues that are not zero. */
export class Sieve {
  readonly #party: Calculator;
  readonly #shape: SearchShape;
  readonly #queues: readonly Queue[];
  readonly #buckets: readonly Bucket[];
  readonly #crt: SmallCrt;

  constructor(party: Calculator, shape: SearchShape) {
    this.#party = party;
    this.#shape = shape;
    this.#crt = new SmallCrt([12, ...shape.sievePrimes]);
    this.#queues = shape.sievePrimes.map((prime) => ({ prime, x: [], y: [], xy: [] }));
    // Lift makes a product several times as long, so only the primes that need it go through it.
    const bucketOf = ({ prime }: Queue): number =>
      !party.multiplier.supports(BigInt(prime)) ? 0 : prime < WASTEFUL_BELOW ? 1 : 2;
    this.#buckets = times(3, (b) => this.#queues.filter((queue) => bucketOf(queue) === b))
      .filter((queues) => queues.length > 0)
      .map((queues) => ({ queues, crt: new SmallCrt(queues.map((queue) => queue.prime)) }));
  }

  /** Fresh shares whose products, once opened and given to `keep`, make about `wanted` pairs. */
  draw(wanted: number): Products[] {
    const { rng } = this.#party;
    return this.#buckets.map(({ queues, crt: { modulus } }) => {
      const needs = queues.map(({ prime, xy }) => {
        return Math.ceil(((wanted - xy.length) * prime * prime) / ((prime - 1) * (prime - 2)));
      });
      const count = Math.max(0, ...needs);
      return { modulus, x: rng.manyBelow(modulus, count), y: rng.manyBelow(modulus, count) };
    });
  }

  keep(drawn: readonly Products[], opened: readonly bigint[][], wanted: number): void {
    this.#buckets.forEach(({ queues, crt }, b) => {
      const { x, y } = at(drawn, b);
      at(opened, b).forEach((product, i) => {
        const [xs, ys, xys] = [crt.split(at(x, i)), crt.split(at(y, i)), crt.split(product)];
        queues.forEach((queue, l) => {
          // 0 would divide N. 1 would let the prime divide both p − 1 and q − 1.
          if (at(xys, l) <= 1 || queue.xy.length >= wanted) return;
          queue.x.push(at(xs, l));
          queue.y.push(at(ys, l));
          queue.xy.push(at(xys, l));
        });
      });
    });
  }

  /** As many pairs as every queue can supply. Each residue is used once. */
  take(): SievedPair[] {
    const { channel, rng } = this.#party;
    const { sieveModulus, offset, steps } = this.#shape;
    const first = channel.self === 1;
    const count = Math.min(...this.#queues.map((queue) => queue.xy.length));
    const next = (mod12: number, column: 'x' | 'y' | 'xy'): bigint =>
      this.#crt.join([mod12, ...this.#queues.map((queue) => queue[column].pop() as number)]);
    const factor = (column: 'x' | 'y', u: bigint): bigint =>
      next(first ? 11 : 0, column) + sieveModulus * u + (first ? offset : 0n);
    const us = rng.manyBelow(steps, 2 * count);
    return times(count, (i) => ({
      p: factor('x', at(us, 2 * i)),
      q: factor('y', at(us, 2 * i + 1)),
      residue: next(1, 'xy'),
    }));
  }
}
