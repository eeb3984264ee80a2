/**
 * The proof that a ciphertext c holds one of the values mᵢ (Cramer, Damgård and Schoenmakers;
 * Damgård and Jurik): one of the uᵢ = c·(1 − mᵢN) is an N-th power, whose root the author knows.
 */
import { at, chunks } from '../../codec/lists.ts';
import type { Engine } from '../../math/engine.ts';
import { isUnit } from '../../math/euclid.ts';
import { CHALLENGE_BOUND, hashToChallenge } from '../../math/hash-to.ts';
import { mod, productMod, sum } from '../../math/integers.ts';
import type { Rng } from '../../math/rng.ts';
import { encryptResidues } from '../../paillier/ciphertext.ts';
import type { PublicKey } from '../../paillier/public-key.ts';
import { applyForms, branchCount, type Claim, type Statement, valueIn } from '../statement.ts';
import { runsOf, type Work } from '../work.ts';

/** For one allowed value: z^N = ±a·uᵢ^e mod N². */
export interface Branch {
  readonly a: bigint;
  readonly e: bigint;
  readonly z: bigint;
}

/** An entry's ciphertexts, with a proof for each claim of its statement. */
export interface Proved {
  /** A hash of the tally, the author and all the ciphertexts. */
  readonly context: Uint8Array;
  readonly ciphertexts: readonly bigint[];
  readonly proofs: readonly (readonly Branch[])[];
}

/** About a third of a second on one core, between reports of progress. */
const POWERS_PER_STEP = 64;

function challengeFor(
  context: Uint8Array,
  position: number,
  { field, allowed }: Claim,
  commitments: readonly bigint[],
): bigint {
  return hashToChallenge('tally proof', context, position, field, allowed, commitments);
}

/** Uniform units. One gcd serves for all, since a draw that is no unit would factor N. */
function drawUnits(rng: Rng, n: bigint, count: number): bigint[] {
  for (;;) {
    const drawn = rng.manyBelow(n, count);
    if (isUnit(productMod(drawn, n), n)) return drawn;
  }
}

/** Encrypts `values` and proves every claim about them. `bind` makes the context. */
export async function prove(
  { engine, onProgress }: Work,
  key: PublicKey,
  statement: Statement,
  values: readonly bigint[],
  bind: (ciphertexts: readonly bigint[]) => Promise<Uint8Array>,
  rng: Rng,
): Promise<Proved> {
  const total = statement.cells + branchCount(statement);
  let done = 0;
  const advance = (steps: number): void => {
    done += steps;
    onProgress?.(done, total);
  };

  const ciphertexts: bigint[] = [];
  const randomness: bigint[] = [];
  for (const some of chunks(values, POWERS_PER_STEP)) {
    const drawn = drawUnits(rng, key.n, some.length);
    ciphertexts.push(...(await encryptResidues(engine, key, some, drawn)));
    randomness.push(...drawn);
    advance(some.length);
  }

  const context = await bind(ciphertexts);
  const forms = statement.claims.map((claim) => claim.form);
  const roots = await applyForms(engine, key, forms, randomness, false);
  const openings = statement.claims.map((claim, position) => ({
    claim,
    position,
    m: valueIn(claim.form, values),
    r: at(roots, position),
  }));
  const proofs: Branch[][] = [];
  for (const some of runsOf(openings, POWERS_PER_STEP, ({ claim }) => claim.allowed.length)) {
    const made = await proveClaims(engine, key, context, some, rng);
    proofs.push(...made);
    advance(made.flat().length);
  }
  return { context, ciphertexts, proofs };
}

/** A claim whose ciphertext is (1+N)^m · r^N. */
interface Opening {
  readonly claim: Claim;
  readonly position: number;
  readonly m: bigint;
  readonly r: bigint;
}

/**
 * With z = s·r^e, the commitment z^N·uᵢ^(−e) of a false branch is an encryption of e·(mᵢ − m) under
 * s. The true branch's s^N is the case mᵢ = m, so all branches take the same steps.
 */
async function proveClaims(
  engine: Engine,
  key: PublicKey,
  context: Uint8Array,
  openings: readonly Opening[],
  rng: Rng,
): Promise<Branch[][]> {
  const { n } = key;
  const drafts = openings.map(({ claim, m, r }) =>
    claim.allowed.map((allowed) => ({ gap: allowed - m, e: rng.below(CHALLENGE_BOUND), r })),
  );
  const all = drafts.flat();
  const nonces = drawUnits(rng, n, all.length);
  const gaps = all.map(({ gap, e }) => gap * e);
  const commitments = await encryptResidues(engine, key, gaps, nonces);

  let next = 0;
  for (const [i, { claim, position }] of openings.entries()) {
    const branches = at(drafts, i);
    const truth = branches.find(({ gap }) => gap === 0n);
    if (!truth) throw new RangeError('A claim is false.');
    const own = commitments.slice(next, next + branches.length);
    const shortfall = challengeFor(context, position, claim, own) - sum(branches.map(({ e }) => e));
    truth.e = mod(truth.e + shortfall, CHALLENGE_BOUND);
    next += branches.length;
  }

  const raised = await engine.pow(all.map(({ r, e }) => ({ base: r, exponent: e, modulus: n })));
  const finished = all.map(({ e }, i) => ({
    a: at(commitments, i),
    e,
    z: (at(nonces, i) * at(raised, i)) % n,
  }));
  return drafts.map((branches) => finished.splice(0, branches.length));
}

/** Every check but the equations: counts, ranges, units, and that the challenges add up. */
export function isWellFormed(
  { n }: PublicKey,
  { cells, claims }: Statement,
  { context, ciphertexts, proofs }: Proved,
): boolean {
  if (ciphertexts.length !== cells || proofs.length !== claims.length) return false;
  const branches = proofs.flat();
  const wide = [...ciphertexts, ...branches.map(({ a }) => a)];
  const square = n * n;
  return (
    wide.every((x) => x > 0n && x < square) &&
    // A challenge that may be a multiple of N makes any uᵢ^e an N-th power, and so any vote valid.
    branches.every(({ e, z }) => e >= 0n && e < CHALLENGE_BOUND && z > 0n && z < n) &&
    claims.every((claim, position) => {
      const proof = at(proofs, position);
      const commitments = proof.map(({ a }) => a);
      return (
        proof.length === claim.allowed.length &&
        sum(proof.map(({ e }) => e)) % CHALLENGE_BOUND ===
          challengeFor(context, position, claim, commitments)
      );
    }) &&
    isUnit(productMod([...wide, ...branches.map(({ z }) => z)], n), n)
  );
}
