// A key that one owner holds whole, used modulo its factors (Dahl's efficient implementation).
import { KeymootError } from '../codec/error.ts';
import { HASH_BYTES } from '../codec/hash.ts';
import { at, chunks, times } from '../codec/lists.ts';
import { crtPair } from '../math/crt.ts';
import type { Engine, Power } from '../math/engine.ts';
import { gcd, invert } from '../math/euclid.ts';
import { randomPrime } from '../math/random-prime.ts';
import { Rng } from '../math/rng.ts';
import { type Ciphertext, checkCiphertexts } from './ciphertext.ts';
import type { Masks } from './masks.ts';
import { nthRootChallenges } from './nth-roots.ts';
import type { DecryptionProof } from './proof.ts';
import type { PublicKey } from './public-key.ts';
import { type Reading, type ReadOptions, readResidues } from './reading.ts';
import { modSquare } from './sharing.ts';

export const OWNER_KEY_BITS: readonly number[] = [2048, 3072, 4096];

/** A key that one owner holds whole. Its factors are private fields, so no log or JSON shows them. */
export class PrivateKey {
  readonly publicKey: PublicKey;
  readonly #p: bigint;
  readonly #q: bigint;

  static async generate(engine: Engine, bits = 2048): Promise<PrivateKey> {
    if (!OWNER_KEY_BITS.includes(bits)) {
      throw new KeymootError(`A key has ${OWNER_KEY_BITS.join(', ')} bits, and no other size.`);
    }
    const prime = (): Promise<bigint> => randomPrime(engine, new Rng(), bits / 2);
    return new PrivateKey(...(await Promise.all([prime(), prime()])));
  }

  /** Takes two different primes. Whether they are prime shows when they decrypt. */
  constructor(p: bigint, q: bigint) {
    if (p < 3n || q < 3n || gcd(p, q) !== 1n || gcd(p * q, (p - 1n) * (q - 1n)) !== 1n) {
      throw unfitFactors();
    }
    this.publicKey = { n: p * q };
    this.#p = p;
    this.#q = q;
  }

  /** The secret itself, for saving the key. */
  factors(): { p: bigint; q: bigint } {
    return { p: this.#p, q: this.#q };
  }

  /** Modulo each factor f, c^(f−1) = 1 − m·N mod f² (Paillier, section 7). */
  async decrypt(
    engine: Engine,
    ciphertexts: readonly Ciphertext[],
    options?: ReadOptions,
  ): Promise<Reading> {
    checkCiphertexts(this.publicKey, ciphertexts);
    const [p, q] = [this.#p, this.#q];
    const raised = await this.#atBothFactors(engine, ciphertexts, ({ value }, f) =>
      modSquare({ n: f }, value, f - 1n),
    );
    const logarithm = (f: bigint, other: bigint): ((x: bigint) => bigint) => {
      const unscale = invert(-other, f);
      return (x) => {
        const quotient = x / f;
        if (quotient * f + 1n !== x) throw unfitFactors();
        return (quotient * unscale) % f;
      };
    };
    const [atP, atQ, join] = [logarithm(p, q), logarithm(q, p), crtPair(p, q)];
    const residues = raised.map(([x, y]) => join(atP(x), atQ(y)));
    return readResidues(this.publicKey, ciphertexts, residues, options);
  }

  /** Recovers the r of each ciphertext, which is its N-th root modulo N. That reveals the numbers. */
  async prove(engine: Engine, ciphertexts: readonly Ciphertext[]): Promise<DecryptionProof> {
    checkCiphertexts(this.publicKey, ciphertexts);
    const salt = new Uint8Array(HASH_BYTES);
    const values = ciphertexts.map(({ value }) => value);
    return {
      ciphertexts,
      randomness: await this.#nthRoots(engine, values),
      salt,
      nthRoots: await this.#nthRoots(engine, nthRootChallenges(this.publicKey.n, salt)),
    };
  }

  /** Faster masks for the owner: the N-th powers modulo f² are just the f-th powers. */
  masks(engine: Engine): Masks {
    const join = crtPair(this.#p ** 2n, this.#q ** 2n);
    return {
      n: this.publicKey.n,
      uniform: true,
      take: async (count) => {
        const rng = new Rng();
        const halves = await this.#atBothFactors(engine, times(count, Number), (_, f) =>
          modSquare({ n: f }, 1n + rng.below(f - 1n), f),
        );
        return halves.map(([x, y]) => join(x, y));
      },
    };
  }

  async #nthRoots(engine: Engine, values: readonly bigint[]): Promise<bigint[]> {
    const [p, q, { n }] = [this.#p, this.#q, this.publicKey];
    const inverse = invert(n, (p - 1n) * (q - 1n));
    const halves = await this.#atBothFactors(engine, values, (value, f) => ({
      base: value,
      exponent: inverse % (f - 1n),
      modulus: f,
    }));
    const join = crtPair(p, q);
    const roots = halves.map(([x, y]) => join(x, y));
    // A root that is right modulo only one factor would give that factor away.
    const back = await engine.pow(roots.map((r) => ({ base: r, exponent: n, modulus: n })));
    if (values.some((value, i) => value % n !== back[i])) throw unfitFactors();
    return roots;
  }

  /** One power for each item and factor. An item's two lie side by side, so they fill both lanes. */
  async #atBothFactors<T>(
    engine: Engine,
    items: readonly T[],
    power: (item: T, factor: bigint) => Power,
  ): Promise<[bigint, bigint][]> {
    const results = await engine.pow(
      items.flatMap((item) => [power(item, this.#p), power(item, this.#q)]),
    );
    return chunks(results, 2).map((pair) => [at(pair, 0), at(pair, 1)]);
  }
}

function unfitFactors(): KeymootError {
  return new KeymootError('The private key is damaged: its factors do not make a Paillier key.');
}
