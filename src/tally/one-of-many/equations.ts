/**
 * Checks z^N = ±a·uᵢ^e mod N² for every branch of well-formed proofs. It compares squares:
 * a factor −1 would otherwise fail singly, and pass in a batch under an even weight.
 */
import { at } from '../../codec/lists.ts';
import type { Engine, Power } from '../../math/engine.ts';
import { CHALLENGE_BOUND } from '../../math/hash-to.ts';
import { abs, mod, productMod } from '../../math/integers.ts';
import { Rng } from '../../math/rng.ts';
import type { PublicKey } from '../../paillier/public-key.ts';
import { modSquare } from '../../paillier/sharing.ts';
import type { Statement } from '../statement.ts';
import type { Proved } from './proof.ts';

/** Says for each entry whether all its equations hold. */
export type EquationCheck = (
  engine: Engine,
  key: PublicKey,
  statement: Statement,
  entries: readonly Proved[],
) => Promise<boolean[]>;

export function haveEqualSquares({ n }: PublicKey, x: bigint, y: bigint): boolean {
  return ((x - y) * (x + y)) % (n * n) === 0n;
}

/** Many equations as one: root^N · left = ±right mod N². */
interface Folded {
  readonly root: bigint;
  readonly left: bigint;
  readonly right: bigint;
}

/**
 * Raises each equation to a secret random weight and multiplies them (Bellare, Garay and Rabin),
 * which leaves one N-th power for the batch. If that fails, it takes one for each entry.
 */
export const holdInBatch: EquationCheck = async (engine, key, statement, entries) => {
  const { n } = key;
  const hold = async (equations: readonly Folded[]): Promise<boolean[]> => {
    const raised = await engine.pow(equations.map(({ root }) => modSquare(key, root, n)));
    return equations.map(({ left, right }, i) =>
      haveEqualSquares(key, at(raised, i) * left, right),
    );
  };
  const each = await fold(engine, key, statement, entries);
  const together = (side: keyof Folded, modulus: bigint): bigint =>
    productMod(
      each.map((equation) => equation[side]),
      modulus,
    );
  const [allHold] = await hold([
    { root: together('root', n), left: together('left', n * n), right: together('right', n * n) },
  ]);
  return allHold ? entries.map(() => true) : hold(each);
};

/** One equation for each entry. */
async function fold(
  engine: Engine,
  key: PublicKey,
  statement: Statement,
  entries: readonly Proved[],
): Promise<Folded[]> {
  const { n } = key;
  const rng = new Rng();
  const plans = entries.map((entry) => weigh(key, statement, entry, rng));
  const raised = await engine.pow(
    plans.flatMap(({ root, left, right }) => [root, left, right].flat()),
  );
  let next = 0;
  const take = ({ length }: readonly Power[], modulus: bigint): bigint => {
    next += length;
    return productMod(raised.slice(next - length, next), modulus);
  };
  return plans.map(({ root, left, right, shift }) => ({
    root: take(root, n),
    left: (take(left, n * n) * (1n + mod(shift, n) * n)) % (n * n),
    right: take(right, n * n),
  }));
}

/** The powers in (Π z^t)^N · (1+N)^(Σ t·e·mᵢ) = Π a^t · Π c^(t·e), for fresh weights t. */
function weigh(
  key: PublicKey,
  { claims }: Statement,
  { ciphertexts, proofs }: Proved,
  rng: Rng,
): Record<keyof Folded, Power[]> & { shift: bigint } {
  const [root, left, right]: [Power[], Power[], Power[]] = [[], [], []];
  const exponents = ciphertexts.map(() => 0n);
  let shift = 0n;
  for (const [position, { form, allowed }] of claims.entries()) {
    let exponent = 0n;
    for (const [i, { a, e, z }] of at(proofs, position).entries()) {
      const t = rng.below(CHALLENGE_BOUND);
      root.push({ base: z, exponent: t, modulus: key.n });
      right.push(modSquare(key, a, t));
      exponent += t * e;
      shift += t * e * at(allowed, i);
    }
    for (const { cell, weight } of form) exponents[cell] = at(exponents, cell) + weight * exponent;
  }
  for (const [cell, exponent] of exponents.entries()) {
    // A negative power changes sides, which saves an inversion.
    (exponent < 0n ? left : right).push(modSquare(key, at(ciphertexts, cell), abs(exponent)));
  }
  return { root, left, right, shift };
}
