import { plural } from '../codec/text.ts';
import { lattice } from '../mpc/lattice/lattice.ts';
import type { MultiplierKind } from '../mpc/multiplier.ts';
import { ot } from '../mpc/ot/ot.ts';
import { replicated } from '../mpc/replicated.ts';
import { shamir } from '../mpc/shamir.ts';
import type { MultiplierName, Settings } from './terms.ts';

export const MULTIPLIERS: Readonly<Record<MultiplierName, MultiplierKind>> = {
  shamir,
  replicated,
  ot,
  lattice,
};

type Shape = Pick<Settings, 'parties' | 'threshold' | 'multiplier'>;

/** The most holders who can pool their shares and all they saw, and still not decrypt. */
export function colludersResisted({ parties, threshold, multiplier }: Shape): number {
  return Math.min(MULTIPLIERS[multiplier].resists(parties), threshold - 1);
}

/** The highest threshold that means what it says. */
function highestSafeThreshold({ parties, multiplier }: Omit<Shape, 'threshold'>): number {
  return MULTIPLIERS[multiplier].resists(parties) + 1;
}

/** Why the key would be weaker than its threshold suggests, if it would. */
export function weakness(shape: Shape): string | undefined {
  const enough = highestSafeThreshold(shape);
  if (shape.threshold <= enough) return undefined;
  return (
    `With ${plural(shape.parties, 'holder')}, any ${enough} who kept what they saw in the ceremony ` +
    `could rebuild the whole key, so a threshold of ${shape.threshold} promises more than it gives.`
  );
}
