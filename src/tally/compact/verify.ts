// See "Checking an entry" in docs/protocol/entries.md, whose letters these are.
import { at, chunks } from '../../codec/lists.ts';
import type { Engine } from '../../math/engine.ts';
import { isUnit } from '../../math/euclid.ts';
import { CHALLENGE_BOUND } from '../../math/hash-to.ts';
import { productMod, sum } from '../../math/integers.ts';
import { Rng } from '../../math/rng.ts';
import type { PublicKey } from '../../paillier/public-key.ts';
import { modSquare } from '../../paillier/sharing.ts';
import { EntryChallenges, isProjectionInRange, isResponseInRange } from './challenges.ts';
import { type CurvePoint, pointFrom, sumOfMultiples } from './curve.ts';
import type { ProvedCompactly } from './prove.ts';
import type { Relation } from './relation.ts';

export interface CompactEntry extends ProvedCompactly {
  /** As the verifier has computed it. */
  readonly context: Uint8Array;
}

/** An entry with all that its three equations need. */
export interface Equations extends ProvedCompactly {
  readonly points: Readonly<Record<'C' | 'B' | 'T0' | 'T1', CurvePoint>>;
  readonly challenges: EntryChallenges;
  readonly e: bigint;
}

export function hasOnlyUnits({ n }: PublicKey, { ciphertexts, proof }: ProvedCompactly): boolean {
  return isUnit(productMod([proof.A, proof.s, ...ciphertexts], n), n);
}

/** Gives nothing if a point is not one. */
export function equationsOf(
  key: PublicKey,
  relation: Relation,
  { context, ciphertexts, proof }: CompactEntry,
): Equations | undefined {
  const [C, B, T0, T1] = [proof.C, proof.B, proof.T0, proof.T1].map(pointFrom);
  if (!C || !B || !T0 || !T1) return undefined;
  const challenges = new EntryChallenges(key, relation, context, proof.C);
  return { ciphertexts, proof, points: { C, B, T0, T1 }, challenges, e: challenges.last(proof) };
}

/** Whether the sum of every entry's E1 and E2 holds, each under the next of these weights. */
export function holdOnCurve(entries: readonly Equations[], weights: readonly bigint[]): boolean {
  const weighed = entries.map((entry, i) => {
    const { proof, points, challenges, e } = entry;
    const [first, second] = [at(weights, 2 * i), at(weights, 2 * i + 1)];
    const projected = challenges.project(proof.z);
    return {
      G: proof.z.map((z) => first * z),
      U: proof.v.map((v, k) => first * (e * v - at(projected, k))),
      F: [second * challenges.foldClaims(proof.z, e)],
      K: [first * proof.rho + second * proof.tau],
      own: [
        [points.B, -first],
        [points.C, -first * e],
        [points.T0, -second],
        [points.T1, -second * e],
      ] as const,
    };
  });
  const total = (letter: 'G' | 'U' | 'F' | 'K'): bigint[] =>
    at(weighed, 0)[letter].map((_, i) => sum(weighed.map((one) => at(one[letter], i))));
  const multiples = { G: total('G'), U: total('U'), F: total('F'), K: total('K') };
  return sumOfMultiples(
    multiples,
    weighed.flatMap(({ own }) => own),
  ).is0();
}

/** The entries for which E1 and E2 hold, found by halving a batch that fails. */
function goodOnCurve(entries: readonly Equations[]): readonly Equations[] {
  const weights = new Rng().manyBelow(CHALLENGE_BOUND, 2 * entries.length);
  if (entries.length === 0 || holdOnCurve(entries, weights)) return entries;
  return entries.length > 1
    ? chunks(entries, Math.ceil(entries.length / 2)).flatMap(goodOnCurve)
    : [];
}

/** E3 for each entry, singly and exactly, so that no element of small order can make holders disagree. */
export async function holdUnderKey(
  engine: Engine,
  key: PublicKey,
  entries: readonly Equations[],
): Promise<boolean[]> {
  const { n } = key;
  const raised = await engine.pow(
    entries.flatMap(({ ciphertexts, proof, challenges, e }) => [
      modSquare(key, proof.s, n),
      ...ciphertexts.map((c, j) => modSquare(key, c, at(challenges.betas, j) * e)),
    ]),
  );
  return entries.map(({ ciphertexts, proof, challenges }) => {
    const own = raised.splice(0, 1 + ciphertexts.length);
    const left = (1n + challenges.foldPlaintexts(proof.z) * n) * at(own, 0);
    return left % (n * n) === productMod([proof.A, ...own.slice(1)], n * n);
  });
}

/** Says for each entry whether it holds. One that could not be decoded is given as nothing. */
export async function verifyCompact(
  engine: Engine,
  key: PublicKey,
  relation: Relation,
  entries: readonly (CompactEntry | undefined)[],
): Promise<boolean[]> {
  const isWithinBounds = (entry: CompactEntry): boolean =>
    isProjectionInRange(relation, entry.proof.v) &&
    isResponseInRange(entry.proof.z) &&
    hasOnlyUnits(key, entry);
  const read = entries.map((entry) =>
    entry && isWithinBounds(entry) ? equationsOf(key, relation, entry) : undefined,
  );
  const pending = read.filter((one) => one !== undefined);
  // An engine with threads of its own works on E3 while this one is on the curve.
  const checking = holdUnderKey(engine, key, pending);
  const onCurve = new Set(goodOnCurve(pending));
  const underKey = await checking;
  const good = new Set(pending.filter((one, i) => underKey[i] && onCurve.has(one)));
  return read.map((one) => one !== undefined && good.has(one));
}
