import { at, chunks } from '../codec/lists.ts';
import type { Signer } from '../identity/signing.ts';
import { mod } from '../math/integers.ts';
import type { PublicKey } from '../paillier/public-key.ts';
import { modSquare } from '../paillier/sharing.ts';
import { type Entry, type Heading, signEntry } from '../tally/entry.ts';
import { type EquationCheck, haveEqualSquares } from '../tally/one-of-many/equations.ts';
import type { Proved } from '../tally/one-of-many/proof.ts';
import { type OneOfManyShape, oneOfManyShape } from '../tally/one-of-many/shape.ts';
import { oneOfMany, packProofs } from '../tally/one-of-many/system.ts';
import { applyForms } from '../tally/statement.ts';
import type { Tally } from '../tally/tally.ts';

/** Each equation as it is written, at one N-th power each: the reference for `holdInBatch`. */
export const holdSingly: EquationCheck = async (engine, key, { claims }, entries) => {
  const { n } = key;
  const forms = claims.map((claim) => claim.form);
  const verdicts: boolean[] = [];
  for (const { ciphertexts, proofs } of entries) {
    const subjects = await applyForms(engine, key, forms, ciphertexts, true);
    const branches = claims.flatMap(({ allowed }, position) =>
      at(proofs, position).map((branch, i) => ({
        ...branch,
        u: mod(at(subjects, position) * (1n - at(allowed, i) * n), n * n),
      })),
    );
    const sides = await engine.pow(
      branches.flatMap(({ z, u, e }) => [modSquare(key, z, n), modSquare(key, u, e)]),
    );
    verdicts.push(
      chunks(sides, 2).every((side, i) =>
        haveEqualSquares(key, at(side, 0), at(branches, i).a * at(side, 1)),
      ),
    );
  }
  return verdicts;
};

/** The tally's shape, with its equations checked in this way. */
export function shapeWith({ key, definition }: Tally, hold: EquationCheck): OneOfManyShape {
  return { ...oneOfManyShape(key, definition), system: oneOfMany(hold) };
}

/** Signs proofs that a test has made or altered branch by branch. */
export function signProved(
  key: PublicKey,
  heading: Heading,
  { ciphertexts, proofs }: Omit<Proved, 'context'>,
  signer: Signer,
): Promise<Entry> {
  return signEntry(key, heading, { ciphertexts, proofs: packProofs(key, proofs) }, signer);
}
