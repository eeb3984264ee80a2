import { times } from '../../codec/lists.ts';
import type { Rng } from '../../math/rng.ts';
import { DEGREE, ERROR_COINS } from './parameters.ts';

/** δ coefficients, uniform in {−1, 0, 1}. */
export function drawTernary(rng: Rng): Int32Array {
  return new Int32Array(rowBelow(rng, 3).map((value) => value - 1).buffer);
}

/** δ coefficients, centred binomial in [−η, η]. */
export function drawError(rng: Rng): Int32Array {
  const [heads, tails] = [randomWords(rng, DEGREE), randomWords(rng, DEGREE)];
  return new Int32Array(heads.map((coins, i) => count(coins) - count(tails[i] as number)).buffer);
}

/** δ numbers, uniform in [0, 2^bits), as rows of 32-bit words with the lowest first. */
export function drawLimbs(rng: Rng, bits: number): Uint32Array[] {
  return times(Math.ceil(bits / 32), (l) => {
    const [words, spareBits] = [randomWords(rng, DEGREE), 32 * (l + 1) - bits];
    return spareBits > 0 ? words.map((word) => word >>> spareBits) : words;
  });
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
