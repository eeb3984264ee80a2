import * as z from 'zod/mini';
import { equalBytes, toHex } from '../codec/bytes.ts';
import { type Hashable, hash } from '../codec/hash.ts';
import { isPlainText } from '../codec/text.ts';

export const MAX_NAME_LENGTH = 40;

/** A name is what its holder typed. Only the safety words tie it to a person. */
export interface Holder {
  readonly name: string;
  readonly signingKey: Uint8Array;
}

/** The holders in order: holder j is `roster[j − 1]`. */
export type Roster = readonly Holder[];

/** Why a name cannot be used, if it cannot. */
export function nameProblem(name: string): string | undefined {
  if (name.trim() === '') return 'Type a name, so that the others know who you are.';
  if (name.length > MAX_NAME_LENGTH)
    return `A name can have ${MAX_NAME_LENGTH} characters at most.`;
  if (!isPlainText(name)) return 'A name cannot hold hidden or control characters.';
  return undefined;
}

export const nameSchema = z.string().check(z.refine((name) => nameProblem(name) === undefined));

export function hasDistinctKeys(roster: Roster): boolean {
  return new Set(roster.map((holder) => toHex(holder.signingKey))).size === roster.length;
}

export function rosterParts(roster: Roster): Hashable {
  return roster.map((holder) => [holder.name, holder.signingKey]);
}

/** "Ada (holder 2)". The number is there because two holders may share a name. */
export function labelFor(index: number, name = `Holder ${index}`): string {
  return name === `Holder ${index}` ? name : `${name} (holder ${index})`;
}

export function holderLabel(roster: Roster, index: number): string {
  return labelFor(index, roster[index - 1]?.name);
}

/** Where a signing key stands in a roster, counted from 1, or 0 if it is not there. */
export function placeIn(roster: Roster, signingKey: Uint8Array): number {
  return roster.findIndex((holder) => equalBytes(holder.signingKey, signingKey)) + 1;
}

export function areSameHolders(a: Roster, b: Roster): boolean {
  return equalBytes(hash('roster', rosterParts(a)), hash('roster', rosterParts(b)));
}
