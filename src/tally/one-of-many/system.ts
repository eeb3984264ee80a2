// A one-of-many proof for each claim, as a `ProofSystem`. See "Entries of format 1" in docs/protocol/entries.md.

import { isRefusal } from '../../codec/error.ts';
import { at, times } from '../../codec/lists.ts';
import { packResidues, type Residues, unpackResidues } from '../../codec/residues.ts';
import { CHALLENGE_BOUND } from '../../math/hash-to.ts';
import { bitLength } from '../../math/integers.ts';
import { Rng } from '../../math/rng.ts';
import type { PublicKey } from '../../paillier/public-key.ts';
import type { ProofSystem } from '../proof-system.ts';
import { branchCount, type Statement } from '../statement.ts';
import { type EquationCheck, holdInBatch } from './equations.ts';
import { type Branch, isWellFormed, type Proved, prove } from './proof.ts';

/** Enough to hide a batch's one N-th power, and few enough to bound memory and show progress. */
const BRANCHES_PER_BATCH = 512;

/** Every branch's a, then every e, then every z. */
function vectorsOf({ n }: PublicKey, branches: readonly Branch[]): Residues[] {
  return [
    { modulus: n * n, values: branches.map(({ a }) => a) },
    { modulus: CHALLENGE_BOUND, values: branches.map(({ e }) => e) },
    { modulus: n, values: branches.map(({ z }) => z) },
  ];
}

export function packProofs(key: PublicKey, proofs: Proved['proofs']): Uint8Array {
  return packResidues(vectorsOf(key, proofs.flat()));
}

/** Gives nothing unless there are as many numbers as the statement takes, each within range. */
export function unpackProofs(
  key: PublicKey,
  statement: Statement,
  bytes: Uint8Array,
): Branch[][] | undefined {
  const blank = times(branchCount(statement), () => ({ a: 0n, e: 0n, z: 0n }));
  try {
    const [a = [], e = [], z = []] = unpackResidues(bytes, vectorsOf(key, blank));
    let next = 0;
    return statement.claims.map(({ allowed }) =>
      allowed.map(() => ({ a: at(a, next), e: at(e, next), z: at(z, next++) })),
    );
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

export function oneOfMany(hold: EquationCheck = holdInBatch): ProofSystem<Statement> {
  return {
    proofBytes: ({ n }, statement) =>
      branchCount(statement) * (3 * Math.ceil(bitLength(n) / 8) + 16),
    batchSize: (statement) => Math.ceil(BRANCHES_PER_BATCH / branchCount(statement)),
    async prove(work, key, statement, values, bind) {
      const { ciphertexts, proofs } = await prove(work, key, statement, values, bind, new Rng());
      return { ciphertexts, proofs: packProofs(key, proofs) };
    },
    async verify(engine, key, statement, entries) {
      const read = entries.map((entry) => {
        const proofs = unpackProofs(key, statement, entry.proofs);
        const proved = proofs && { ...entry, proofs };
        return proved && isWellFormed(key, statement, proved) ? proved : undefined;
      });
      const pending = read.filter((proved) => proved !== undefined);
      const held = pending.length > 0 ? await hold(engine, key, statement, pending) : [];
      let next = 0;
      return read.map((proved) => proved !== undefined && at(held, next++));
    },
  };
}
