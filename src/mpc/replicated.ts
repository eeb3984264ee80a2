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
  const ours = batches.map(({ modulus, x, y }) => masked(modulus, [...x, ...y]));
  const theirs = await passAround(channel, `${tag}: share`, ours);
  const terms = batches.map(({ modulus, x: { length }, z }, b) => {
    const [own, next] = [at(ours, b).values, at(theirs, b)];
    const crossTerms = own.slice(0, length).map((x, i) => {
      const y = at(own, length + i);
      return x * (y + at(next, length + i)) + at(next, i) * y + (z ? at(z, i) : 0n);
    });
    return masked(modulus, crossTerms);
  });
  return channel.reduce(`${tag}: open`, 'sum', terms);
}

/** Sends vectors to the party before this one, and gives those of the party after it. */
async function passAround(
  channel: Channel,
  tag: string,
  ours: readonly Residues[],
): Promise<bigint[][]> {
  const after = (party: number): number => (party % PARTIES) + 1;
  const next = after(channel.self);
  await channel.send(tag, (to) => packResidues(after(to) === channel.self ? ours : []));
  const received = await collect(channel, tag, 'private', (body, from) =>
    unpackResidues(body, from === next ? ours : []),
  );
  return at(received, next - 1);
}
