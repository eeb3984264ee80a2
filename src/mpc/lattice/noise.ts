import { times } from '../../codec/lists.ts';
import type { Rng } from '../../math/rng.ts';
import { DEGREE, ERROR_COINS, FLOOD_WORDS } from './parameters.ts';

/** Fresh random coefficients for one ring element at each call. */
export interface Noise {
  /** Uniform in {−1, 0, 1}. */
  ternary(): Int32Array;
  /** Centred binomial, in [−η, η]. */
  error(): Int32Array;
  /** Uniform in [0, 2U), as rows of 32-bit words with the lowest first. */
  flood(): Uint32Array[];
}

export function noiseFrom(rng: Rng): Noise {
  return {
    ternary: () => Int32Array.from(rowBelow(rng, 3), (value) => value - 1),
    error() {
      const [heads, tails] = [randomWords(rng, DEGREE), randomWords(rng, DEGREE)];
      return Int32Array.from(heads, (coins, i) => count(coins) - count(tails[i] as number));
    },
    flood: () => times(FLOOD_WORDS, () => randomWords(rng, DEGREE)),
  };
}

/** δ numbers, each uniform in [0, bound), by rejection. */
export function rowBelow(rng: Rng, bound: number): Uint32Array {
  const row = new Uint32Array(DEGREE);
  const spareBits = Math.clz32(bound - 1);
  for (let filled = 0; filled < DEGREE; ) {
    const words = randomWords(rng, DEGREE - filled);
    for (let i = 0; i < words.length; i++) {
      const value = (words[i] as number) >>> spareBits;
      if (value < bound) row[filled++] = value;
    }
  }
  return row;
}

function randomWords(rng: Rng, length: number): Uint32Array {
  return new Uint32Array(rng.bytes(4 * length).buffer);
}

/** How many of a word's lowest η bits are set. */
function count(word: number): number {
  let total = 0;
  for (let bit = 0; bit < ERROR_COINS; bit++) total += (word >>> bit) & 1;
  return total;
}
