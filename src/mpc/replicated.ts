import { at } from '../codec/lists.ts';
import { packResidues, type Residues, unpackResidues } from '../codec/residues.ts';
import { mod } from '../math/integers.ts';
import { type Channel, collect } from './channel.ts';
import type { MultiplierKind, Products } from './multiplier.ts';
import { PairStreams } from './pair-streams.ts';

const PARTIES = 3;

/**
 * Multiplication on replicated shares (Ito, Saito and Nishizeki), for three parties and any
 * modulus. Each party comes to hold two of the three shares, and so three of the nine cross terms.
 */
export const replicated: MultiplierKind = {
  resists: () => 1,

  async setUp(channel, rng) {
    if (channel.parties !== PARTIES) throw new RangeError('Replicated sharing is for three.');
    const pairs = await PairStreams.agree(channel, rng);
    return {
      isLight: true,
      supports: () => true,
      mulOpen: (tag, batches) => mulOpen(channel, pairs, tag, batches),
    };
  },
};

async function mulOpen(
  channel: Channel,
  pairs: PairStreams,
  tag: string,
  batches: readonly Products[],
): Promise<bigint[][]> {
  const masked = (modulus: bigint, values: readonly bigint[]): Residues => {
    const masks = pairs.sharesOfZero(modulus, values.length);
    return { modulus, values: values.map((value, i) => mod(value + at(masks, i), modulus)) };
  };
  // A share is masked before it is passed on, since a party's own input may be the whole secret.
  const xs = batches.map(({ modulus, x }) => masked(modulus, x));
  const ys = batches.map(({ modulus, y }) => masked(modulus, y));
  const { nextXs, previousYs } = await passAround(channel, `${tag}: share`, xs, ys);
  const terms = batches.map(({ modulus, z }, b) => {
    const [y, nextX, previousY] = [at(ys, b).values, at(nextXs, b), at(previousYs, b)];
    // xᵢyᵢ + xᵢyᵢ₋₁ + xᵢ₊₁yᵢ₋₁
    const crossTerms = at(xs, b).values.map(
      (x, i) => x * at(y, i) + (x + at(nextX, i)) * at(previousY, i) + (z ? at(z, i) : 0n),
    );
    return masked(modulus, crossTerms);
  });
  return channel.reduce(`${tag}: open`, 'sum', terms);
}

/** Passes each x backwards and each y forwards, so that every link carries the same load. */
async function passAround(
  channel: Channel,
  tag: string,
  xs: readonly Residues[],
  ys: readonly Residues[],
): Promise<{ nextXs: bigint[][]; previousYs: bigint[][] }> {
  const { self } = channel;
  const after = (party: number): number => (party % PARTIES) + 1;
  const passed = (from: number, to: number): readonly Residues[] => {
    if (from === to) return [];
    return to === after(from) ? ys : xs;
  };
  await channel.send(tag, (to) => packResidues(passed(self, to)));
  const received = await collect(channel, tag, 'private', (body, from) =>
    unpackResidues(body, passed(from, self)),
  );
  return {
    nextXs: at(received, after(self) - 1),
    previousYs: at(received, after(after(self)) - 1),
  };
}
