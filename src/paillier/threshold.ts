import { KeymootError } from '../codec/error.ts';
import { hash } from '../codec/hash.ts';
import { at, chunks } from '../codec/lists.ts';
import { type Engine, powers } from '../math/engine.ts';
import { invert } from '../math/euclid.ts';
import { CHALLENGE_BOUND, hashToChallenge } from '../math/hash-to.ts';
import { abs, factorial, productMod, twoTo } from '../math/integers.ts';
import { lagrangeAtZero } from '../math/lagrange.ts';
import type { Rng } from '../math/rng.ts';
import { areUnitsModSquare } from './public-key.ts';
import { commitmentAt, modSquare, type SecretShare, type Sharing, sharingHash } from './sharing.ts';

/** What is to be decrypted, and the hash of the request that asked for it. */
export interface Batch {
  readonly request: Uint8Array;
  readonly ciphertexts: readonly bigint[];
}

/** One holder's wₗ = cₗ^(2Δ·sⱼ) for each ciphertext, with one proof for them all. */
export interface PartialDecryption {
  readonly index: number;
  readonly values: readonly bigint[];
  readonly proof: { readonly e: bigint; readonly z: bigint };
}

const PROOF_VERSION = 1;

/** |z| stays below this. */
export function responseBound({ shareBound }: Sharing): bigint {
  return twoTo(257) * shareBound;
}

/** The proof is that of Tiresias (Friedman et al.): G^sⱼ and h^sⱼ have the same exponent. */
export async function decryptPartially(
  engine: Engine,
  sharing: Sharing,
  { index, secret }: SecretShare,
  batch: Batch,
  rng: Rng,
): Promise<PartialDecryption> {
  if (!areUnitsModSquare(sharing, batch.ciphertexts)) {
    throw new KeymootError('The ciphertext is damaged: its value is not a unit modulo N².');
  }
  const exponent = 2n * factorial(sharing.parties) * secret;
  const r = rng.below(twoTo(256) * sharing.shareBound);
  const [generatorNonce, ...values] = await powers(engine, [
    modSquare(sharing, sharing.generator, 2n * r),
    ...batch.ciphertexts.map((c) => modSquare(sharing, c, exponent)),
  ]);
  const { context, h } = await statement(engine, sharing, batch, index, values);
  const [batchNonce] = await powers(engine, [modSquare(sharing, h, r)]);
  const e = challenge(context, generatorNonce, batchNonce);
  return { index, values, proof: { e, z: r + e * secret } };
}

export async function isValidPartial(
  engine: Engine,
  sharing: Sharing,
  batch: Batch,
  { index, values, proof: { e, z } }: PartialDecryption,
): Promise<boolean> {
  if (!Number.isInteger(index) || index < 1 || index > sharing.parties) return false;
  if (e < 0n || e >= CHALLENGE_BOUND || abs(z) >= responseBound(sharing)) return false;
  if (values.length !== batch.ciphertexts.length) return false;
  if (!areUnitsModSquare(sharing, [...batch.ciphertexts, ...values])) return false;

  const { context, v, h, y } = await statement(engine, sharing, batch, index, values);
  const [gz, hz, ve, ye] = await powers(engine, [
    modSquare(sharing, sharing.generator, 2n * z),
    modSquare(sharing, h, z),
    modSquare(sharing, v, -2n * e),
    modSquare(sharing, y, -e),
  ]);
  const square = sharing.n * sharing.n;
  return e === challenge(context, (gz * ve) % square, (hz * ye) % square);
}

/** The plaintext residues, from valid partial decryptions of exactly k different holders. */
export async function combinePartials(
  engine: Engine,
  sharing: Sharing,
  partials: readonly PartialDecryption[],
): Promise<bigint[]> {
  const { n, scale, threshold } = sharing;
  const holders = partials.map((partial) => partial.index);
  if (holders.length !== threshold || new Set(holders).size !== threshold) {
    throw new RangeError('Combining takes one partial decryption from each of k holders.');
  }
  const delta = factorial(sharing.parties);
  const weights = holders.map((j) => 2n * lagrangeAtZero(holders, j, delta));
  const factors = await powers(
    engine,
    at(partials, 0).values.flatMap((_, l) =>
      partials.map(({ values }, i) => modSquare(sharing, at(values, l), at(weights, i))),
    ),
  );
  const unscale = invert(4n * delta * delta * scale, n);
  return chunks(factors, threshold).map((row) => {
    const c = productMod(row, n * n);
    if (c % n !== 1n) throw new KeymootError('The decryption shares do not fit together.');
    return (((c - 1n) / n) * unscale) % n;
  });
}

/** Folds a batch, by hashed weights tₗ, into one claim: Y = h^sⱼ, where v = G^sⱼ. */
async function statement(
  engine: Engine,
  sharing: Sharing,
  { request, ciphertexts }: Batch,
  index: number,
  values: readonly bigint[],
): Promise<{ context: Uint8Array; v: bigint; h: bigint; y: bigint }> {
  const { n, generator } = sharing;
  const v = commitmentAt(sharing, sharing.commitments, index);
  const context = hash(
    'decryption context',
    [PROOF_VERSION, sharingHash(sharing), n, generator, v, index],
    [request, ciphertexts.length, ciphertexts, values],
  );
  const weights = ciphertexts.map((_, l) => hashToChallenge('decryption weight', context, l));
  const weighted = await engine.pow(
    [ciphertexts, values].flatMap((bases) =>
      bases.map((x, l) => modSquare(sharing, x, at(weights, l))),
    ),
  );
  const [h, y] = await powers(engine, [
    modSquare(
      sharing,
      productMod(weighted.slice(0, weights.length), n * n),
      4n * factorial(sharing.parties),
    ),
    modSquare(sharing, productMod(weighted.slice(weights.length), n * n), 2n),
  ]);
  return { context, v, h, y };
}

function challenge(context: Uint8Array, generatorNonce: bigint, batchNonce: bigint): bigint {
  return hashToChallenge('decryption challenge', context, generatorNonce, batchNonce);
}
