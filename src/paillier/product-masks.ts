/** Round one of multiplying ciphertexts (Cramer, Damgård and Nielsen): each holder's proved mask. */
import { hash } from '../codec/hash.ts';
import { at, chunks } from '../codec/lists.ts';
import { type Engine, type Power, powers } from '../math/engine.ts';
import { CHALLENGE_BOUND, hashToChallenge } from '../math/hash-to.ts';
import { productMod } from '../math/integers.ts';
import { Rng } from '../math/rng.ts';
import type { SecretShare } from '../sharing/polynomial.ts';
import { unmasked } from './linear.ts';
import type { Part } from './parts.ts';
import { areUnitsModSquare, keyId } from './public-key.ts';
import { modSquare, type Sharing, sharingHash } from './sharing.ts';

/** A = (1+N)^μ·r^N and B = Y^μ·t^N, with a proof that the holder knows one μ for both. */
export interface PairMask {
  readonly A: bigint;
  readonly B: bigint;
  readonly e: bigint;
  readonly w: bigint;
  readonly z: bigint;
  readonly zPrime: bigint;
}

/** One holder's masks, one for each pair to multiply. */
export interface ProductMask extends Part {
  readonly pairs: readonly PairMask[];
}

/** The hash of a request, and the second factor Y of each of its pairs. */
export interface MaskRequest {
  readonly request: Uint8Array;
  readonly ys: readonly bigint[];
}

/** A plaintext and the randomness of its two encryptions: (μ, r, t) or (α, r′, t′). */
interface Opening {
  readonly m: bigint;
  readonly r: bigint;
  readonly t: bigint;
}

/** They follow from the share and the request, so a holder keeps nothing between the rounds. */
function secretsOf(
  sharing: Sharing,
  { secret }: SecretShare,
  { request, ys }: MaskRequest,
  use: 'mask' | 'nonce',
): Opening[] {
  const { n } = sharing;
  const rng = new Rng(hash('product secrets', use, secret, sharingHash(sharing), request, ys));
  return ys.map(() => ({ m: rng.below(n), r: rng.unit(n), t: rng.unit(n) }));
}

/** (1+N)^m·r^N and Y^m·t^N, for each opening. */
async function commit(
  engine: Engine,
  sharing: Sharing,
  ys: readonly bigint[],
  openings: readonly Opening[],
): Promise<[bigint, bigint][]> {
  const { n } = sharing;
  const raised = await engine.pow(
    openings.flatMap(({ m, r, t }, l) => [
      modSquare(sharing, r, n),
      modSquare(sharing, t, n),
      modSquare(sharing, at(ys, l), m),
    ]),
  );
  return chunks(raised, 3).map((row, l) => [
    productMod([unmasked(sharing, at(openings, l).m), at(row, 0)], n * n),
    productMod(row.slice(1), n * n),
  ]);
}

function challenge(
  sharing: Sharing,
  { request }: MaskRequest,
  index: number,
  place: number,
  commitments: readonly bigint[],
): bigint {
  const key = sharingHash(sharing);
  return hashToChallenge('product challenge', key, request, index, place, commitments);
}

export async function makeMask(
  engine: Engine,
  sharing: Sharing,
  share: SecretShare,
  asked: MaskRequest,
): Promise<ProductMask> {
  const { n, epoch } = sharing;
  const { index } = share;
  const masks = secretsOf(sharing, share, asked, 'mask');
  const nonces = secretsOf(sharing, share, asked, 'nonce');
  const statements = await commit(engine, sharing, asked.ys, masks);
  const commitments = await commit(engine, sharing, asked.ys, nonces);
  const answers = statements.map(([A, B], l) => {
    const e = challenge(sharing, asked, index, l, [A, B, ...at(commitments, l)]);
    const response = at(nonces, l).m + e * at(masks, l).m;
    return { A, B, e, w: response % n, h: response / n };
  });
  const modN = (base: bigint, exponent: bigint): Power => ({ base, exponent, modulus: n });
  const raised = await engine.pow(
    answers.flatMap(({ e, h }, l) => [
      modN(at(masks, l).r, e),
      modN(at(masks, l).t, e),
      modN(at(asked.ys, l), h),
    ]),
  );
  const pairs = chunks(raised, 3).map((row, l) => {
    const { A, B, e, w } = at(answers, l);
    const { r, t } = at(nonces, l);
    return { A, B, e, w, z: (r * at(row, 0)) % n, zPrime: productMod([t, ...row.slice(1)], n) };
  });
  return { keyId: keyId(sharing), epoch, request: asked.request, index, pairs };
}

/** Whether e is the hash of a = (1+N)^w·z^N / A^e and b = Y^w·z′^N / B^e, for each pair. */
export async function isValidMask(
  engine: Engine,
  sharing: Sharing,
  asked: MaskRequest,
  { index, pairs }: ProductMask,
): Promise<boolean> {
  const { n } = sharing;
  const inRange = ({ e, w, z, zPrime }: PairMask): boolean =>
    e >= 0n && e < CHALLENGE_BOUND && w >= 0n && w < n && z < n && zPrime < n;
  if (pairs.length !== asked.ys.length || !pairs.every(inRange)) return false;
  const units = pairs.flatMap(({ A, B, z, zPrime }) => [A, B, z, zPrime]);
  if (!areUnitsModSquare(sharing, units)) return false;

  const responses = pairs.map(({ w, z, zPrime }) => ({ m: w, r: z, t: zPrime }));
  const images = (await commit(engine, sharing, asked.ys, responses)).flat();
  const divisors = await powers(
    engine,
    pairs.flatMap(({ A, B, e }) => [modSquare(sharing, A, -e), modSquare(sharing, B, -e)]),
  );
  const commitments = chunks(
    images.map((image, i) => (image * at(divisors, i)) % (n * n)),
    2,
  );
  return pairs.every(
    ({ A, B, e }, l) => e === challenge(sharing, asked, index, l, [A, B, ...at(commitments, l)]),
  );
}

/** Whether each A is the one that this share gives, so that it hides X from everyone else. */
export async function isOwnMask(
  engine: Engine,
  sharing: Sharing,
  share: SecretShare,
  asked: MaskRequest,
  { pairs }: ProductMask,
): Promise<boolean> {
  const own = await commit(engine, sharing, asked.ys, secretsOf(sharing, share, asked, 'mask'));
  return own.every(([A, B], l) => A === pairs[l]?.A && B === pairs[l]?.B);
}
