import { KeymootError } from '../codec/error.ts';
import { hash } from '../codec/hash.ts';
import { hasDistinctKeys, type Roster, rosterParts } from '../identity/roster.ts';

export const MIN_PARTIES = 3;
export const MAX_PARTIES = 16;
export const KEY_SIZES = [2048, 3072, 4096] as const;
/** Quick, and too small to protect anything: for rehearsal keys only. */
export const TOY_SIZE = 1024;
export const PURPOSES = ['general', 'tallies'] as const;
export const MULTIPLIER_NAMES = ['shamir'] as const;

export type Purpose = (typeof PURPOSES)[number];
export type MultiplierName = (typeof MULTIPLIER_NAMES)[number];

/** What the host chooses. */
export interface Settings {
  readonly parties: number;
  /** k: how many holders must agree to decrypt. */
  readonly threshold: number;
  readonly bits: number;
  readonly purpose: Purpose;
  readonly multiplier: MultiplierName;
}

/** What every holder accepts before a ceremony starts. */
export interface Terms extends Settings {
  readonly roster: Roster;
  /** One machine plays every holder, so the key protects nothing from that machine. */
  readonly rehearsal: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  parties: 3,
  threshold: 2,
  bits: 2048,
  purpose: 'general',
  multiplier: 'shamir',
};

export function termsHash(terms: Terms): Uint8Array {
  const { roster, threshold, bits, purpose, multiplier, rehearsal } = terms;
  return hash('terms', rosterParts(roster), threshold, bits, purpose, multiplier, rehearsal);
}

/** Refuses settings that no ceremony can run with. `weakness` covers those that merely should not. */
export function checkSettings({ parties, threshold, bits }: Settings, rehearsal: boolean): void {
  if (!Number.isInteger(parties) || parties < MIN_PARTIES || parties > MAX_PARTIES) {
    throw new KeymootError(`A key needs ${MIN_PARTIES} to ${MAX_PARTIES} holders, not ${parties}.`);
  }
  if (threshold > parties) {
    throw new KeymootError(
      `The threshold of ${threshold} is above the number of holders, ${parties}, so nobody could ever decrypt.`,
    );
  }
  if (!Number.isInteger(threshold) || threshold < 2) {
    throw new KeymootError(
      'The threshold must be at least 2, or each holder would have the whole key.',
    );
  }
  const sizes: readonly number[] = rehearsal ? [TOY_SIZE, ...KEY_SIZES] : KEY_SIZES;
  if (!sizes.includes(bits)) {
    throw new KeymootError(`The key size must be one of ${sizes.join(', ')} bits, not ${bits}.`);
  }
}

export function checkTerms(terms: Terms): void {
  checkSettings(terms, terms.rehearsal);
  if (terms.roster.length !== terms.parties || !hasDistinctKeys(terms.roster)) {
    throw new KeymootError(`The roster must list ${terms.parties} different holders.`);
  }
}
