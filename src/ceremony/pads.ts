// Before the search, each holder encrypts two pads. See "Pads" in docs/protocol/ceremony.md.
import { at } from '../codec/lists.ts';
import { twoTo } from '../math/integers.ts';
import { SIGMA } from '../sharing/bounds.ts';
import { type JointCiphertext, proveShort } from './elgamal/bit-proof.ts';
import { EXPONENT_BITS, encryption, type Factor, GENERATOR, Group } from './elgamal/group.ts';
import type { Party } from './party.ts';

/** They hide the shares of one candidate only, so a second winner needs new ones. */
export interface Pads {
  readonly group: Group;
  /** K, and this holder's share xᵢ of its logarithm. */
  readonly key: bigint;
  readonly keyShare: bigint;
  /** uᵢ for p, with ΠUᵢ, and vᵢ for q, with ΠVᵢ. */
  readonly u: JointCiphertext;
  readonly v: JointCiphertext;
  /** Call before showing a share under them. A second call throws. */
  spend(): void;
}

export function padBits({ terms }: Pick<Party, 'terms'>): number {
  return terms.bits / 2 + SIGMA;
}

export async function commitToPads(party: Party): Promise<Pads> {
  const { engine, rng, sealed, terms } = party;
  const group = new Group(engine, terms.bits);
  // Sealed, or the last to speak could cancel the others' parts.
  const multiplyAll = async (tag: string, ours: readonly Factor[][]): Promise<bigint[]> => {
    const vectors = group.toVectors(await group.products(ours));
    return group.fromVectors(tag, await sealed.reduce(tag, 'product', vectors));
  };

  const keyShare = rng.below(twoTo(EXPONENT_BITS));
  const key = at(await multiplyAll('pad key', [[[GENERATOR, keyShare]]]), 0);

  const draw = (): Omit<JointCiphertext, 'product'> => ({
    m: rng.below(twoTo(padBits(party))),
    rho: rng.below(twoTo(EXPONENT_BITS)),
  });
  const [forP, forQ] = [draw(), draw()];
  const halves = await multiplyAll(
    'pads',
    [forP, forQ].flatMap(({ m, rho }) => encryption(key, m, rho)),
  );
  const u: JointCiphertext = { ...forP, product: [at(halves, 0), at(halves, 1)] };
  const v: JointCiphertext = { ...forQ, product: [at(halves, 2), at(halves, 3)] };

  // With a pad that ends in ½, a cheater could make N from the primes 2p and q/2.
  await proveShort(party, group, key, padBits(party), [u, v]);
  let isSpent = false;
  const spend = (): void => {
    if (isSpent) throw new RangeError('Two shares under one pad would show their difference.');
    isSpent = true;
  };
  return { group, key, keyShare, u, v, spend };
}
