// What the author and the verifier of a compact proof both compute.
import { bytesToBigint } from '../../codec/bytes.ts';
import { expand, hash } from '../../codec/hash.ts';
import { at, times } from '../../codec/lists.ts';
import { hashToChallenge } from '../../math/hash-to.ts';
import { mod, sum, twoTo } from '../../math/integers.ts';
import type { PublicKey } from '../../paillier/public-key.ts';
import { GROUP_ORDER } from './curve.ts';
import type { CompactProof } from './encoding.ts';
import { claimAt, type Relation, valueAt } from './relation.ts';

const ROWS = 128;
const ROW_BYTES = ROWS / 8;
const BETA_BYTES = 16;

/** Each uₖ is below this, and so must each vₖ be. */
export const PROJECTION_BOUND = twoTo(124);
/** Each aᵢ is below the second, and each zᵢ must be between the two. */
export const RESPONSE_RANGE = [twoTo(229), twoTo(251)] as const;

export function maskCount({ wide }: Relation): number {
  return wide.length > 0 ? ROWS : 0;
}

/** Outside these ranges a response could show a value, or let a large one through. */
export function isProjectionInRange({ wideTotal }: Relation, v: readonly bigint[]): boolean {
  return v.every((x) => x >= wideTotal && x < PROJECTION_BOUND);
}

export function isResponseInRange(z: readonly bigint[]): boolean {
  return z.every((x) => x >= RESPONSE_RANGE[0] && x < RESPONSE_RANGE[1]);
}

/** R, β and γ, which are hashed once the ciphertexts and the commitment C are fixed. */
export class EntryChallenges {
  readonly betas: readonly bigint[];
  readonly #key: PublicKey;
  readonly #relation: Relation;
  readonly #seed: Uint8Array;
  readonly #rows: Uint8Array;
  readonly #gamma: bigint;

  constructor(key: PublicKey, relation: Relation, context: Uint8Array, commitment: Uint8Array) {
    const seed = hash('entry seed', context, commitment);
    const { length } = relation.plaintexts;
    const betas = expand(BETA_BYTES * length, 'entry beta', seed);
    this.betas = times(length, (j) =>
      bytesToBigint(betas.subarray(BETA_BYTES * j, BETA_BYTES * (j + 1))),
    );
    this.#key = key;
    this.#relation = relation;
    this.#seed = seed;
    this.#rows = expand(ROW_BYTES * relation.wide.length, 'entry rows', seed);
    this.#gamma = bytesToBigint(expand(64, 'entry gamma', seed)) % GROUP_ORDER;
  }

  /** R·x: for each row, the sum of the wide values that it picks. */
  project(values: readonly bigint[]): bigint[] {
    const { wide } = this.#relation;
    return times(maskCount(this.#relation), (k) => {
      let total = 0n;
      wide.forEach((place, i) => {
        const byte = this.#rows[ROW_BYTES * i + (k >> 3)] as number;
        if ((byte >> (k & 7)) & 1) total += values[place] as bigint;
      });
      return total;
    });
  }

  /** Q(z, e) = Σ γ^l·e²·Pₗ(z/e) modulo q. */
  foldClaims(z: readonly bigint[], e: bigint): bigint {
    return this.#relation.claims.reduceRight(
      (total, claim) => mod(total * this.#gamma + claimAt(claim, z, e), GROUP_ORDER),
      0n,
    );
  }

  /** L(z) = Σ βⱼ·packⱼ(z) modulo N. */
  foldPlaintexts(z: readonly bigint[]): bigint {
    const terms = this.#relation.plaintexts.map((pack, j) => at(this.betas, j) * valueAt(pack, z));
    return mod(sum(terms), this.#key.n);
  }

  /** e. */
  last({ v, B, T0, T1, A }: Pick<CompactProof, 'v' | 'B' | 'T0' | 'T1' | 'A'>): bigint {
    return hashToChallenge('entry challenge', this.#seed, v, B, T0, T1, A);
  }
}
