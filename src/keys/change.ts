import * as z from 'zod/mini';
import { equalBytes } from '../codec/bytes.ts';
import { HASH_BYTES, type Hashable } from '../codec/hash.ts';
import { bytesSchema, countSchema } from '../codec/wire.ts';
import { type Holder, nameSchema, type Roster } from '../identity/roster.ts';
import { SIGNING_KEY_BYTES } from '../identity/signing.ts';

/** A refresh gives the same holders new shares. A reshare hands the key to any roster. */
export const CHANGE_KINDS = ['refresh', 'reshare'] as const;
/** One who `stays` or `leaves` brings their share and deals from it. One who is `absent` takes no part. */
export const ROLES = ['stays', 'leaves', 'absent'] as const;

export type ChangeKind = (typeof CHANGE_KINDS)[number];
export type Role = (typeof ROLES)[number];

/** What everyone is told of the key that is to change hands. It is checked against the key itself. */
export interface Change {
  readonly kind: ChangeKind;
  /** The hash of the header of the epoch that is to end. */
  readonly from: Uint8Array;
  readonly keyId: string;
  readonly fingerprint: string;
  readonly epoch: number;
  readonly threshold: number;
  readonly colluders: number;
  readonly rehearsal: boolean;
  /** That epoch's roster. */
  readonly holders: readonly (Holder & { readonly role: Role })[];
}

const count = countSchema(0, 2 ** 16);
const code = z.string().check(z.regex(/^[\w-]{1,64}$/));

export const changeSchema: z.ZodMiniType<Change> = z.strictObject({
  kind: z.enum(CHANGE_KINDS),
  from: bytesSchema(HASH_BYTES),
  keyId: code,
  fingerprint: code,
  epoch: count,
  threshold: count,
  colluders: count,
  rehearsal: z.boolean(),
  holders: z.array(
    z.strictObject({
      name: nameSchema,
      signingKey: bytesSchema(SIGNING_KEY_BYTES),
      role: z.enum(ROLES),
    }),
  ),
});

export function changeParts(change: Change): Hashable {
  const { kind, from, keyId, fingerprint, epoch, threshold, colluders, rehearsal } = change;
  const holders = change.holders.map(({ name, signingKey, role }) => [name, signingKey, role]);
  return [kind, from, keyId, fingerprint, epoch, threshold, colluders, rehearsal, holders];
}

export function holdersWho({ holders }: Change, ...roles: Role[]): Holder[] {
  return holders
    .filter(({ role }) => roles.includes(role))
    .map(({ name, signingKey }) => ({ name, signingKey }));
}

/** Where a signing key stands in a roster, counted from 1, or 0 if it is not there. */
export function placeIn(roster: Roster, signingKey: Uint8Array): number {
  return roster.findIndex((holder) => equalBytes(holder.signingKey, signingKey)) + 1;
}

/**
 * Those present, in the order in which they take part: who stays, who is new, who leaves. So the
 * first of them are the new roster. Old holders go by the names in the key.
 */
export function inTurn(change: Change, present: Roster): Holder[] {
  const dealers = holdersWho(change, 'stays', 'leaves');
  const here = (role: Role): Holder[] =>
    holdersWho(change, role).filter(({ signingKey }) => placeIn(present, signingKey) > 0);
  const newcomers = present.filter(({ signingKey }) => placeIn(dealers, signingKey) === 0);
  return [...here('stays'), ...newcomers, ...here('leaves')];
}
