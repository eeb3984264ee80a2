// The multiplier that spends triples (Chen et al., Figure 2).
import { at } from '../../codec/lists.ts';
import type { Residues } from '../../codec/residues.ts';
import { mod } from '../../math/integers.ts';
import type { Channel } from '../channel.ts';
import type { MultiplierKind, Products } from '../multiplier.ts';
import { MAX_LATTICE_PARTIES } from './parameters.ts';
import { Stock } from './stock.ts';
import { setUpTriples } from './triples.ts';

/**
 * Multiplication with Beaver triples from threshold Ring-LWE encryption. The parties only ever add
 * things up, so with a coordinator their traffic does not grow with n.
 */
export const lattice: MultiplierKind = {
  resists: (parties) => parties - 1,

  async setUp(channel, rng) {
    if (channel.parties > MAX_LATTICE_PARTIES) {
      throw new RangeError('The lattice parameters do not hold for so many parties.');
    }
    const stock = new Stock(channel.parties, await setUpTriples(channel, rng));
    return {
      supports: (modulus) => stock.supports(modulus),
      mulOpen: (tag, batches) => mulOpen(channel, stock, tag, batches),
    };
  },
};

/** Opens e = x − a and f = y − b, and then xy + z = ef + eb + fa + c + z. */
async function mulOpen(
  channel: Channel,
  stock: Stock,
  tag: string,
  batches: readonly Products[],
): Promise<bigint[][]> {
  const triples = await stock.take(batches.map(({ modulus, x }) => ({ modulus, count: x.length })));
  const masked = batches.map(({ modulus, x, y }, k): Residues => {
    const differences = at(triples, k).flatMap(({ a, b }, i) => [at(x, i) - a, at(y, i) - b]);
    return { modulus, values: differences.map((value) => mod(value, modulus)) };
  });
  const opened = await channel.reduce(`${tag}: mask`, 'sum', masked);
  const terms = batches.map(({ modulus, z }, k): Residues => {
    const values = at(triples, k).map(({ a, b, c }, i) => {
      const [e, f] = [at(at(opened, k), 2 * i), at(at(opened, k), 2 * i + 1)];
      return mod(e * (channel.self === 1 ? b + f : b) + f * a + c + (z ? at(z, i) : 0n), modulus);
    });
    return { modulus, values };
  });
  return channel.reduce(`${tag}: open`, 'sum', terms);
}
