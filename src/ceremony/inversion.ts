// Shares of the secret d, from shares of φ (Veugen, Attema and Spini, 3.4 and 3.5).
import { at } from '../codec/lists.ts';
import { secretLimit } from '../keys/bounds.ts';
import { invert, isUnit } from '../math/euclid.ts';
import { type BoundedShare, mulInt, mulOpen } from '../mpc/arithmetic.ts';
import { type Candidate, type Party, shareOfPhi } from './party.ts';

/**
 * A share of the secret d, with d ≡ 0 (mod φ) and d ≡ 1 (mod N). Gives nothing if φ has no
 * inverse modulo N, which rejects the candidate. This is Veugen's inversion (3.4 and 3.5), with d
 * in the place of λβ, so that the key holds no θ.
 */
export async function shareSecret(
  party: Party,
  candidate: Candidate,
): Promise<BoundedShare | undefined> {
  const { n } = candidate;
  const phi = shareOfPhi(party.channel, candidate);
  // β alone hides φ in θ, so it must be uniform over all of [0, N).
  const beta = party.rng.below(n);
  const theta = at(
    (await mulOpen(party, 'invert', [{ modulus: n, x: [phi], y: [beta] }])).flat(),
    0,
  );
  // This is also Boneh and Franklin's test that gcd(N, p+q−1) = 1.
  if (!isUnit(theta, n)) return undefined;
  const psi = (beta * invert(theta, n)) % n;
  return mulInt(party, 'secret', phi, psi, secretLimit(party.channel.parties, n));
}
