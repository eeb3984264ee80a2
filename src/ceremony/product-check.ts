// That N is the product of the committed shares (Hazay, Mikkelsen, Rabin and Toft). See "N is the
// product of the shares" in docs/protocol/ceremony.md.
import { ProtocolError } from '../codec/failure.ts';
import { at } from '../codec/lists.ts';
import { twoTo } from '../math/integers.ts';
import { EXPONENT_BITS, encryption, type Factor, GENERATOR } from './elgamal/group.ts';
import { proveJointly } from './elgamal/joint-proof.ts';
import { type Pads, padBits } from './pads.ts';
import type { Party } from './party.ts';
import type { Padded } from './share-tree.ts';

/**
 * Multiplies the encrypted p by q, and decrypts only g^(pq). The pads are short integers, so pq is
 * far below the group's order, and N = pq holds over the integers.
 */
export async function checkModulusIsProduct(
  party: Party,
  pads: Pads,
  n: bigint,
  padded: Padded,
): Promise<void> {
  const { group, key, keyShare } = pads;
  const [y1, y2] = await encryptProduct(party, pads, padded);
  const [mask] = await proveJointly(party, group, 'decrypt product', {
    secrets: [{ value: keyShare, bits: EXPONENT_BITS }],
    image: (x) => [[[GENERATOR, at(x, 0)]], [[y1, at(x, 0)]]],
    known: [key],
  });
  const due = await group.products([[[GENERATOR, n]]]);
  if (!group.equals(y2, group.multiply(at(due, 0), mask as bigint))) {
    throw new ProtocolError({ code: 'wrong-product' });
  }
}

async function encryptProduct(
  party: Party,
  { group, key, u, v }: Pads,
  padded: Padded,
): Promise<[bigint, bigint]> {
  // X = ⟨Σp̂ᵢ; 0⟩/ΠUᵢ encrypts p.
  const paddedP = await group.products([[[GENERATOR, padded.p]]]);
  const x = [group.divide(1n, u.product[0]), group.divide(at(paddedP, 0), u.product[1])];

  const pad = (value: bigint) => ({ value, bits: padBits(party) });
  const short = (value: bigint) => ({ value, bits: EXPONENT_BITS });
  const tau = party.rng.below(twoTo(EXPONENT_BITS));
  // T = X^v·⟨0; τ⟩ encrypts pv.
  const t = await proveJointly(party, group, 'multiply pads', {
    secrets: [pad(u.m), short(u.rho), pad(v.m), short(v.rho), short(tau)],
    image: (w) => [
      ...encryption(key, at(w, 0), at(w, 1)),
      ...encryption(key, at(w, 2), at(w, 3)),
      ...[GENERATOR, key].map((base, half): Factor[] => [
        [at(x, half), at(w, 2)],
        [base, at(w, 4)],
      ]),
    ],
    known: [...u.product, ...v.product],
  });

  // X^(Σq̂ᵢ)/T encrypts p·(q + v) − pv.
  const raised = await group.products(x.map((half) => [[half, padded.q]]));
  return [group.divide(at(raised, 0), at(t, 0)), group.divide(at(raised, 1), at(t, 1))];
}
