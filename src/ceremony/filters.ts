// The quick tests that reject a candidate (Veugen, Attema and Spini, 3.2 and 3.3).
import { at, times } from '../codec/lists.ts';
import { powerOfTwo } from '../math/engine.ts';
import { gcd } from '../math/euclid.ts';
import { mulOpen } from '../mpc/arithmetic.ts';
import { type Candidate, type Party, shareOfPhi } from './party.ts';

/** Each round of the gcd test wrongly rejects a good modulus with a chance below 1 in B. */
const GCD_ROUNDS = 4;

/** The party that takes the extra work for candidate c. */
function leadFor({ channel }: Party, c: number): number {
  return (c % channel.parties) + 1;
}

/** The candidates with no small factor. This is public work, so each party does its own part. */
export async function dropSmallFactors(
  party: Party,
  candidates: readonly Candidate[],
): Promise<Candidate[]> {
  if (candidates.length === 0) return [];
  const { channel, engine } = party;
  const isOurs = (c: number): boolean => leadFor(party, c) === channel.self;
  const rough = await engine.trialDivide(candidates.filter((_, c) => isOurs(c)).map(({ n }) => n));
  const values = candidates.map((_, c) =>
    BigInt(isOurs(c) && at(rough, Math.floor(c / channel.parties))),
  );
  const verdicts = (
    await channel.reduce('trial division', 'sum', [{ modulus: 2n, values }])
  ).flat();
  return candidates.filter((_, c) => verdicts[c] === 1n);
}

/**
 * The candidates with 2^(N+1−p−q) = 1 mod N, as holds when p and q are prime. Each party publishes
 * 2 to the power of its share of that exponent. This may leak the factors of a candidate that
 * fails, so they are never used again. Rounds of `meanwhile` pass while the engine computes.
 */
export async function screen(
  party: Party,
  candidates: readonly Candidate[],
  meanwhile?: () => Promise<void>,
): Promise<Candidate[]> {
  if (candidates.length === 0) return [];
  const { channel, engine } = party;
  const raising = engine.pow(
    candidates.map((candidate, c) =>
      powerOfTwo(-shareOfPhi(channel, candidate, leadFor(party, c)), candidate.n),
    ),
  );
  const [terms] = await Promise.all([raising, meanwhile?.()]);
  const vectors = candidates.map(({ n }, c) => ({ modulus: n, values: [at(terms, c)] }));
  const products = (await channel.reduce('screen', 'product', vectors)).flat();
  return candidates.filter((_, c) => products[c] === 1n);
}

/**
 * Whether gcd(p−1, q−1) = 2, which the decryption proofs need. What Diogenes calls the GCD test is
 * another, and is in inversion.ts.
 */
export async function passesGcdTest(party: Party, { n, p }: Candidate): Promise<boolean> {
  // A common factor of p−1 and q−1 divides N−1. With p ≡ 11 (mod 12), neither 3 nor 4 is one.
  let w = n - 1n;
  for (const prime of [2n, 3n]) while (w % prime === 0n) w /= prime;
  const pLessOne = party.channel.self === 1 ? p - 1n : p;
  const opened = await mulOpen(party, 'gcd test', [
    { modulus: w, x: party.rng.manyBelow(w, GCD_ROUNDS), y: times(GCD_ROUNDS, () => pLessOne) },
  ]);
  return opened.flat().reduce(gcd, w) === 1n;
}
