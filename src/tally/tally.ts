import { ed25519 } from '@noble/curves/ed25519.js';
import { randomBytes } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { hash } from '../codec/hash.ts';
import { plural } from '../codec/text.ts';
import { hasDistinctKeys, type Roster, rosterParts } from '../identity/roster.ts';
import { SIGNING_KEY_BYTES } from '../identity/signing.ts';
import { fingerprint, type KeyHeader } from '../keys/group-key.ts';
import { checkHeader } from '../keys/key-checks.ts';
import { bitLength } from '../math/integers.ts';
import {
  checkDefinition,
  checkNames,
  type Definition,
  definitionParts,
  MAX_ENTRIES,
} from './definition.ts';
import { ENTRY_FORMAT, type EntryFormat, shapeOf } from './entry-formats.ts';

export const NONCE_BYTES = 16;
/** Of ciphertexts and proofs, in one entry and in all the entries of a tally. */
export const MAX_ENTRY_BYTES = 16 * 2 ** 20;
const MAX_LIST_BYTES = 256 * 2 ** 20;

/** All that a contributor needs, and that a link carries. */
export interface Tally {
  readonly key: KeyHeader;
  readonly definition: Definition;
  readonly entryFormat: EntryFormat;
  readonly nonce: Uint8Array;
  /** How many are invited, or 0 if anyone with the link may enter. */
  readonly invited: number;
  readonly inviteesHash: Uint8Array;
}

/** With its list of invitees, which checking entries takes. */
export interface WholeTally extends Tally {
  readonly invitees: Roster;
}

/** What an invitee's personal link adds. Whoever has it can enter in their name. */
export interface Pass {
  readonly name: string;
  readonly secret: Uint8Array;
}

/** Covers the fingerprint and not the epoch, so a tally outlives a refresh of the shares. */
export function tallyId(tally: Tally): Uint8Array {
  const { key, definition, entryFormat, nonce, invited, inviteesHash } = tally;
  const whole = [definitionParts(definition), invited, inviteesHash];
  return hash(
    'tally',
    fingerprint(key),
    key.n,
    whole,
    nonce,
    ...(entryFormat > 1 ? [entryFormat] : []),
  );
}

export function withInvitees(
  tally: Omit<Tally, 'invited' | 'inviteesHash'>,
  invitees: Roster,
): WholeTally {
  const inviteesHash = hash('tally invitees', rosterParts(invitees));
  return { ...tally, invitees, invited: invitees.length, inviteesHash };
}

/** With no names, anyone who has the link may enter. */
export async function createTally(
  key: KeyHeader,
  definition: Definition,
  names?: readonly string[],
): Promise<{ tally: WholeTally; passes: Pass[] }> {
  checkDefinition(definition);
  if (names) checkNames('invitee', names, definition.minimum, MAX_ENTRIES);
  const passes = (names ?? []).map((name) => ({ name, secret: randomBytes(SIGNING_KEY_BYTES) }));
  // tweetnacl would take a minute over the longest list.
  const invitees = passes.map(({ name, secret }) => ({
    name,
    signingKey: ed25519.getPublicKey(secret),
  }));
  const nonce = randomBytes(NONCE_BYTES);
  const tally = withInvitees({ key, definition, entryFormat: ENTRY_FORMAT, nonce }, invitees);
  await checkTally(tally);
  return { tally, passes };
}

/** The size of every entry's ciphertexts and proofs. */
export function entryBytes(tally: Tally): number {
  const [{ key }, shape] = [tally, shapeOf(tally)];
  const width = Math.ceil(bitLength(key.n) / 8);
  return shape.cells * 2 * width + shape.system.proofBytes(key, shape);
}

/** The most entries that the tally can close with. */
export function entryCapacity(tally: Tally): number {
  return Math.min(MAX_ENTRIES, Math.floor(MAX_LIST_BYTES / entryBytes(tally)));
}

/** Every tally from a file or a link passes this before anything else is done with it. */
export async function checkTally(tally: Tally | WholeTally): Promise<void> {
  const { key, definition, invited } = tally;
  await checkHeader(key);
  checkDefinition(definition);
  const advice = 'so use fewer columns, groups or options, narrower bounds or fewer rows';
  if (entryBytes(tally) > MAX_ENTRY_BYTES) {
    throw new KeymootError(
      `The proofs of one entry would take over ${MAX_ENTRY_BYTES / 2 ** 20} MiB, ${advice}.`,
    );
  }
  const room = entryCapacity(tally);
  if (Math.max(definition.minimum, invited) > room) {
    throw new KeymootError(
      `A tally of this shape has room for ${plural(room, 'contributor')} only, ${advice}.`,
    );
  }
  if (!('invitees' in tally) || invited === 0) return;
  const names = tally.invitees.map((invitee) => invitee.name);
  checkNames('invitee', names, definition.minimum, MAX_ENTRIES);
  if (!hasDistinctKeys(tally.invitees)) throw new KeymootError('Two invitees have the same key.');
}
