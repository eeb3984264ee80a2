import * as z from 'zod/mini';
import { HASH_BYTES, type Hashable } from '../codec/hash.ts';
import { bytesSchema, countSchema } from '../codec/wire.ts';
import { type Holder, nameSchema, placeIn, type Roster } from '../identity/roster.ts';
import { SIGNING_KEY_BYTES } from '../identity/signing.ts';

/** A refresh gives the same holders new shares. A reshare hands the key to any roster. */
export const CHANGE_KINDS = ['refresh', 'reshare'] as const;
/** One who `stays` or `leaves` brings their share and deals from it. One who is `absent` takes no part. */
export const ROLES = ['stays', 'leaves', 'absent'] as const;

export type ChangeKind = (typeof CHANGE_KINDS)[number];
export type Role = (typeof ROLES)[number];

const count = countSchema(0, 2 ** 16);
const code = z.string().check(z.regex(/^[\w-]{1,64}$/));

export const changeSchema = z.strictObject({
  kind: z.enum(CHANGE_KINDS),
  /** The hash of the header of the epoch that is to end. */
  from: bytesSchema(HASH_BYTES),
  keyId: code,
  fingerprint: code,
  epoch: count,
  threshold: count,
  colluders: count,
  rehearsal: z.boolean(),
  /** That epoch's roster. */
  holders: z.array(
    z.strictObject({
      name: nameSchema,
      signingKey: bytesSchema(SIGNING_KEY_BYTES),
      role: z.enum(ROLES),
    }),
  ),
});

/** What everyone is told of the key that is to change hands. It is checked against the key itself. */
export type Change = z.infer<typeof changeSchema>;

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
