// Triples (Chen et al., Appendix D). See "Making triples" in docs/protocol/multipliers.md.
import { hash } from '../../codec/hash.ts';
import { at } from '../../codec/lists.ts';
import { mod } from '../../math/integers.ts';
import { Rng } from '../../math/rng.ts';
import { type Channel, sumWords } from '../channel.ts';
import { LatticeShare, type RingCiphertext, removeNoise } from './encryption.ts';
import { noiseFrom } from './noise.ts';
import { DEGREE, fitsInSlot, maskBound } from './parameters.ts';
import { loadRings } from './ring.ts';

/** One party's shares of random a and b, and of c = ab (Beaver). A triple serves one product. */
export interface Triple {
  readonly a: bigint;
  readonly b: bigint;
  readonly c: bigint;
}

/** So many triples modulo one number. */
export interface TripleOrder {
  readonly modulus: bigint;
  readonly count: number;
}

/** Fills orders for up to δ triples in all, in three rounds (Diogenes, appendix D). */
export type TripleMaker = (orders: readonly TripleOrder[]) => Promise<Triple[][]>;

/** Makes the parties' joint key, in one round. */
export async function setUpTriples(channel: Channel, rng: Rng): Promise<TripleMaker> {
  const rings = await loadRings();
  const { whole, plain } = rings;
  const { self, parties } = channel;
  const share = new LatticeShare(rings, noiseFrom(rng.fork('noise')));
  // Hashed from the transcript, so that nobody can choose an element with a trapdoor.
  const common = new Rng(hash('lattice elements', channel.transcript()));
  const encryptSum = async (tag: string, numbers?: readonly bigint[]): Promise<RingCiphertext> => {
    const c = whole.uniform(common);
    const d = share.encrypt(c, numbers && plain.fromIntegers(numbers));
    return { c, d: await sumWords(channel, tag, d) };
  };
  const publicKey = await encryptSum('lattice: key');

  return async (orders) => {
    const moduli = orders.flatMap(({ modulus, count }) => Array<bigint>(count).fill(modulus));
    if (moduli.length > DEGREE || !orders.every(({ modulus }) => fitsInSlot(parties, modulus))) {
      throw new RangeError('The triples do not fit in one ciphertext.');
    }
    const draw = (): bigint[] =>
      orders.flatMap(({ modulus, count }) => rng.manyBelow(modulus, count));
    const [a, b] = [draw(), draw()];
    // ab is opened over the integers, so the mask must hide its size too.
    const masks = rng.manyBelow(maskBound(parties), moduli.length);

    const encrypted = await encryptSum('lattice: encrypt', a);
    const [y, z] = [plain.fromIntegers(b), plain.fromIntegers(masks)];
    const { c, d } = share.multiply(publicKey, encrypted, y, z);
    const product = { c: await sumWords(channel, 'lattice: multiply', c), d };
    const decrypted = await sumWords(channel, 'lattice: decrypt', share.decrypt(product));
    const masked = self === 1 ? removeNoise(rings, decrypted) : undefined;

    const triples = moduli.map((modulus, i) => ({
      a: at(a, i),
      b: at(b, i),
      c: mod((masked ? at(masked, i) : 0n) - at(masks, i), modulus),
    }));
    return orders.map(({ count }) => triples.splice(0, count));
  };
}
