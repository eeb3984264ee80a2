import { checkPrimeSync } from 'node:crypto';
import { deal } from '../ceremony/dealing.ts';
import { invertPhi } from '../ceremony/inversion.ts';
import type { Candidate, Party } from '../ceremony/party.ts';
import { hash } from '../codec/hash.ts';
import { at } from '../codec/lists.ts';
import { flawInSieving } from '../keys/certificate.ts';
import { sum, twoTo } from '../math/integers.ts';
import { Rng } from '../math/rng.ts';
import type { Sharing } from '../paillier/sharing.ts';
import type { SecretShare } from '../sharing/polynomial.ts';
import { plainGcd } from './pooling.ts';

export function seeded(label: string): Rng {
  return new Rng(hash('test stream', label));
}

/** The first prime of this length that is wanted, from a place that the label fixes. */
export function findPrime(label: string, bits: number, wanted: (p: bigint) => boolean): bigint {
  const start = 3n * twoTo(bits - 2) + seeded(label).below(twoTo(bits - 3));
  for (let p = start | 1n; ; p += 2n) if (wanted(p) && checkPrimeSync(p)) return p;
}

/** A prime that a ceremony could pair with `p`. */
export function partnerOf(p: bigint, bits: number): bigint {
  const isSieved = (q: bigint): boolean => !flawInSieving(3, p * q);
  return findPrime(
    'q',
    bits,
    (q) => q % 12n === 11n && plainGcd(p - 1n, q - 1n) === 2n && isSieved(q),
  );
}

/** The factors of a 256-bit modulus, for testing the steps that follow the search. */
export const P = findPrime('p', 128, (p) => p % 12n === 11n);
export const Q = partnerOf(P, 128);
export const N = P * Q;

/** A party's shares of two chosen factors, shaped as the sieve would leave them. */
export function candidateOf({ channel }: Party, p = P, q = Q): Candidate {
  const shareOf = (factor: bigint): bigint => {
    const steps = factor / BigInt(12 * channel.parties);
    const others = seeded(`shares of ${factor}`).manyBelow(steps, channel.parties - 1);
    return channel.self === 1 ? factor - 12n * sum(others) : 12n * at(others, channel.self - 2);
  };
  return { n: p * q, p: shareOf(p), q: shareOf(q) };
}

/** The real inversion and dealing, for the modulus N. */
export async function dealKnownKey(
  party: Party,
): Promise<{ sharing: Sharing; share: SecretShare }> {
  const inverted = await invertPhi(
    { ...party, terms: { ...party.terms, bits: 256 } },
    candidateOf(party),
  );
  if (!inverted) throw new Error('φ has no inverse.');
  return deal(party, N, inverted.secret);
}
