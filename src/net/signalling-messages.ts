import * as z from 'zod/mini';
import { fromBase64url, toBase64url } from '../codec/bytes.ts';
import { hash } from '../codec/hash.ts';
import { bytesSchema, countSchema, decodeMessage, encodeMessage } from '../codec/wire.ts';
import { nameSchema } from '../identity/roster.ts';
import { EXCHANGE_KEY_BYTES, seal, unseal } from '../identity/sealing.ts';
import {
  SIGNATURE_BYTES,
  SIGNING_KEY_BYTES,
  type Signer,
  verifySignature,
} from '../identity/signing.ts';
import type { Invitation } from './invitation.ts';

const text = (max: number): z.ZodMiniString<string> => z.string().check(z.maxLength(max));

/** A session description or an ICE candidate from simple-peer, or word that our end of a link broke. */
const signalSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('broken') }),
  z.object({ type: z.enum(['offer', 'answer']), sdp: text(16_384) }),
  z.object({
    type: z.literal('candidate'),
    candidate: z.object({
      candidate: text(1024),
      sdpMid: z.nullish(text(64)),
      sdpMLineIndex: z.nullish(countSchema(0, 64)),
    }),
  }),
]);

const VERDICTS = ['admitted', 'full', 'started', 'namesake', 'removed'] as const;

/** All that passes through the server. Everything else waits for a direct link. */
const noteSchema = z.discriminatedUnion('kind', [
  // Every version must read and send these fields, so that each can name the other.
  z.object({
    kind: z.literal('hello'),
    name: nameSchema,
    version: z.string().check(z.regex(/^[\w.+-]{1,32}$/)),
    exchangeKey: bytesSchema(EXCHANGE_KEY_BYTES),
  }),
  // `forGood` says that the key is being erased, so that nobody can come back with it.
  z.object({ kind: z.literal('bye'), forGood: z.optional(z.boolean()) }),
  z.object({ kind: z.literal('verdict'), verdict: z.enum(VERDICTS) }),
  // `generation` counts the attempts to link this pair, so that a late signal finds no taker.
  z.object({
    kind: z.literal('signal'),
    generation: countSchema(1, 2 ** 31),
    signal: signalSchema,
  }),
]);

const signedSchema = z.object({
  author: bytesSchema(SIGNING_KEY_BYTES),
  body: bytesSchema(),
  signature: bytesSchema(SIGNATURE_BYTES),
});

export type SignallingMessage = z.infer<typeof noteSchema>;
export type Hello = Extract<SignallingMessage, { kind: 'hello' }>;
export type Signal = z.infer<typeof signalSchema>;
export type Verdict = (typeof VERDICTS)[number];

/** Why there is no seat for now. */
export type NoSeat = Exclude<Verdict, 'admitted' | 'removed'>;

export function isTurnedAway(verdict: Verdict | undefined): verdict is NoSeat {
  return verdict !== undefined && verdict !== 'admitted' && verdict !== 'removed';
}

export function decodeNote(bytes: Uint8Array): SignallingMessage | undefined {
  return decodeMessage(noteSchema, bytes);
}

/** The two sockets that a note passes between. It is signed for them, so it cannot be passed on. */
export interface LinkRoute {
  readonly from: string;
  readonly to: string;
}

function noteHash(invitation: Invitation, { from, to }: LinkRoute, body: Uint8Array): Uint8Array {
  return hash('signalling note', invitation.roomId, from, to, body);
}

/**
 * The seal keeps the server out. The signature keeps other holders of the link out, and as an SDP
 * names its DTLS certificate, it also ties the direct link to the author.
 */
export async function sealNote(
  invitation: Invitation,
  signer: Signer,
  route: LinkRoute,
  note: SignallingMessage,
): Promise<string> {
  const body = encodeMessage(note);
  const signature = await signer.sign(noteHash(invitation, route, body));
  const signed = encodeMessage({ author: signer.publicKey, body, signature });
  return toBase64url(seal(invitation.sealingKey, signed));
}

/** Gives nothing for a note that is forged or malformed. */
export async function openNote(
  invitation: Invitation,
  route: LinkRoute,
  sealed: string,
): Promise<{ author: Uint8Array; note: SignallingMessage } | undefined> {
  const opened = unseal(invitation.sealingKey, fromBase64url(sealed) ?? new Uint8Array());
  const signed = opened && decodeMessage(signedSchema, opened);
  const note = signed && decodeNote(signed.body);
  if (!signed || !note) return undefined;
  const genuine = await verifySignature(
    signed.author,
    noteHash(invitation, route, signed.body),
    signed.signature,
  );
  return genuine ? { author: signed.author, note } : undefined;
}
