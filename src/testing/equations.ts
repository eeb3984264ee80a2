import { at, chunks } from '../codec/lists.ts';
import { mod } from '../math/integers.ts';
import { modSquare } from '../paillier/sharing.ts';
import { type EquationCheck, haveEqualSquares } from '../tally/equations.ts';
import { applyForms } from '../tally/statement.ts';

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
