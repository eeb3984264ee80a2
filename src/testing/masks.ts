const ENOUGH_SAMPLES = 48;

/**
 * Why these do not look like fresh, uniform draws from [0, bound), if they do not. It notices a
 * mask that is missing, reused, padded with zeros or even one bit short.
 */
export function flawInMasks(masks: readonly bigint[], bound: bigint): string | undefined {
  if (masks.length < ENOUGH_SAMPLES) return 'too few to judge';
  if (masks.some((mask) => mask < 0n || mask >= bound)) return 'out of range';
  if (new Set(masks).size < masks.length) return 'repeated';
  if (new Set(masks.map((mask) => (3n * mask) / bound)).size < 3) return 'not of full length';
  for (let bit = 1n; 4n * bit <= bound; bit *= 2n) {
    if (new Set(masks.map((mask) => mask & bit)).size < 2) return 'a bit never changes';
  }
  return undefined;
}
