// The parts of a compact proof, and their bytes.
import { concatBytes } from '../../codec/bytes.ts';
import { isRefusal } from '../../codec/error.ts';
import { at } from '../../codec/lists.ts';
import { packResidues, type Residues, unpackResidues } from '../../codec/residues.ts';
import { twoTo } from '../../math/integers.ts';
import type { PublicKey } from '../../paillier/public-key.ts';
import { maskCount } from './challenges.ts';
import { GROUP_ORDER } from './curve.ts';
import type { Relation } from './relation.ts';

const POINT_BYTES = 32;
const POINTS = ['C', 'B', 'T0', 'T1'] as const;

/** The letters are those of "Making an entry" in docs/protocol/entries.md. Points stay encoded. */
export interface CompactProof
  extends Readonly<Record<(typeof POINTS)[number], Uint8Array>>,
    Readonly<Record<'A' | 's' | 'rho' | 'tau', bigint>>,
    Readonly<Record<'v' | 'z', readonly bigint[]>> {}

type Numbers = Omit<CompactProof, (typeof POINTS)[number]>;

function vectorsOf({ n }: PublicKey, { A, s, rho, tau, v, z }: Numbers): Residues[] {
  return [
    { modulus: n * n, values: [A] },
    { modulus: n, values: [s] },
    { modulus: GROUP_ORDER, values: [rho, tau] },
    { modulus: twoTo(128), values: v },
    { modulus: twoTo(256), values: z },
  ];
}

function blankFor(key: PublicKey, relation: Relation): Residues[] {
  const [v, z] = [maskCount(relation), relation.limits.length].map((count) =>
    Array<bigint>(count).fill(0n),
  ) as [bigint[], bigint[]];
  return vectorsOf(key, { A: 0n, s: 0n, rho: 0n, tau: 0n, v, z });
}

export function compactProofBytes(key: PublicKey, relation: Relation): number {
  return POINTS.length * POINT_BYTES + packResidues(blankFor(key, relation)).length;
}

export function encodeProof(key: PublicKey, proof: CompactProof): Uint8Array {
  return concatBytes(...POINTS.map((name) => proof[name]), packResidues(vectorsOf(key, proof)));
}

/** Gives nothing unless there are as many numbers as the relation takes, each reduced. */
export function decodeProof(
  key: PublicKey,
  relation: Relation,
  bytes: Uint8Array,
): CompactProof | undefined {
  const point = (i: number): Uint8Array => bytes.subarray(i * POINT_BYTES, (i + 1) * POINT_BYTES);
  try {
    const numbers = bytes.subarray(POINTS.length * POINT_BYTES);
    const [A = [], s = [], scalars = [], v = [], z = []] = unpackResidues(
      numbers,
      blankFor(key, relation),
    );
    const points = { C: point(0), B: point(1), T0: point(2), T1: point(3) };
    return { ...points, A: at(A, 0), s: at(s, 0), rho: at(scalars, 0), tau: at(scalars, 1), v, z };
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}
