// The quick tests that reject a candidate (Veugen, Attema and Spini, 3.2 and 3.3).
import { at } from '../codec/lists.ts';
import { powerOfTwo } from '../math/engine.ts';
import { type Candidate, type Party, shareOfPhi } from './party.ts';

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
