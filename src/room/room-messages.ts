import * as z from 'zod/mini';
import { MAX_MESH_PARTIES, settingsSchema, type Terms, termsHash } from '../ceremony/terms.ts';
import { toBase64url } from '../codec/bytes.ts';
import { hash } from '../codec/hash.ts';
import { isPlainText } from '../codec/text.ts';
import { bytesSchema, countSchema, decodeMessage } from '../codec/wire.ts';
import { nameSchema } from '../identity/roster.ts';
import { signingKeyOf } from './network.ts';

export const MAX_REASON_LENGTH = 400;

/** The one spelling of 32 bytes in base64url. */
const digestText = z.string().check(z.regex(/^[\w-]{42}[AEIMQUYcgkosw048]$/));
const attempt = countSchema(1, 2 ** 31);

/** What the host offers. Any change makes a new attempt, which everyone must accept afresh. */
const proposalSchema = z.strictObject({
  attempt,
  settings: settingsSchema,
  /** The first is the host. */
  seats: z
    .array(z.strictObject({ id: digestText, name: nameSchema }))
    .check(z.maxLength(MAX_MESH_PARTIES)),
});

/** All that a member has to say. It is sent whole on each change, so a lost one does no harm. */
const statusSchema = z.strictObject({
  proposal: z.optional(proposalSchema),
  links: z.array(digestText).check(z.maxLength(MAX_MESH_PARTIES)),
  /** The `proposalId` that they have accepted. */
  accepted: z.optional(digestText),
  /** The last attempt that failed for them. */
  stopped: z.optional(
    z.strictObject({
      attempt,
      reason: z.string().check(z.maxLength(MAX_REASON_LENGTH), z.refine(isPlainText)),
    }),
  ),
  /** The fingerprint of the key whose share they have saved and loaded back. */
  saved: z.optional(z.string().check(z.maxLength(64))),
});

const messageSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('status'), status: statusSchema }),
  z.strictObject({ kind: z.literal('frame'), frame: bytesSchema() }),
]);

export type Proposal = z.infer<typeof proposalSchema>;
export type Status = z.infer<typeof statusSchema>;
export type RoomMessage = z.infer<typeof messageSchema>;

export function decodeRoomMessage(bytes: Uint8Array): RoomMessage | undefined {
  return decodeMessage(messageSchema, bytes);
}

export function termsOf({ settings, seats }: Proposal): Terms {
  const roster = seats.map(({ id, name }) => ({ name, signingKey: signingKeyOf(id) }));
  return { ...settings, roster, rehearsal: false };
}

export function proposalId(proposal: Proposal): string {
  const { attempt, settings } = proposal;
  return toBase64url(hash('proposal', attempt, settings.parties, termsHash(termsOf(proposal))));
}
