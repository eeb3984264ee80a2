// The frame and the hash chain of a message. See "A mesh" in docs/protocol/ceremony.md.
import * as z from 'zod/mini';
import { tagSchema } from '../codec/failure.ts';
import { HASH_BYTES, hash } from '../codec/hash.ts';
import { bytesSchema, countSchema, decodeMessage, encodeMessage } from '../codec/wire.ts';
import { SIGNATURE_BYTES } from '../identity/signing.ts';

/** What one message adds to its sender's hash chain. It holds nothing secret. */
export interface ChainEntry {
  readonly ceremony: Uint8Array;
  readonly tag: string;
  /** One digest for a broadcast. For a private round, that of each party's encrypted body. */
  readonly digests: readonly Uint8Array[];
}

/** Where an entry stands: the `sequence`-th message of a sender, after the chain head `previous`. */
export interface ChainPlace {
  readonly attempt: number;
  readonly from: number;
  readonly sequence: number;
  readonly previous: Uint8Array;
}

/** The head of a chain with no entries. */
export const EMPTY_CHAIN: Uint8Array = new Uint8Array(HASH_BYTES);

/** The new head of the sender's chain. */
export function chainHead(place: ChainPlace, entry: ChainEntry): Uint8Array {
  const { attempt, from, sequence, previous } = place;
  return hash(
    'message',
    entry.ceremony,
    attempt,
    from,
    sequence,
    entry.tag,
    previous,
    entry.digests,
  );
}

export function transcriptHash(heads: readonly Uint8Array[]): Uint8Array {
  return hash('transcript', heads);
}

/** One party's message of the last round, as another heard it: enough to show that it was signed. */
export interface Echo {
  readonly head: Uint8Array;
  readonly signature: Uint8Array;
}

/** What a sender signs: its new head, and the heads that it had heard from everyone until then. */
export function signedPart(head: Uint8Array, heard: readonly Echo[] | Uint8Array): Uint8Array {
  return hash('signed message', head, heard instanceof Uint8Array ? heard : hashOfEchoes(heard));
}

export function hashOfEchoes(heard: readonly Echo[]): Uint8Array {
  return transcriptHash(heard.map((echo) => echo.head));
}

/** Where a mesh stands between two rounds. */
export interface Position {
  /** The id that messages carry. */
  readonly ceremony: Uint8Array;
  /** How many rounds are over. */
  readonly round: number;
  readonly heads: readonly Uint8Array[];
}

/** A message without its content. `heard` is the transcript as its sender knew it. */
export interface SignedMessage extends Echo {
  readonly from: number;
  readonly heard: Uint8Array;
}

const counter = countSchema(0, 2 ** 32 - 1);

const frameSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('message'),
    ceremony: bytesSchema(HASH_BYTES),
    attempt: counter,
    from: counter,
    sequence: counter,
    tag: tagSchema,
    previous: bytesSchema(HASH_BYTES),
    digests: z.array(bytesSchema(HASH_BYTES)),
    heard: z.array(
      z.strictObject({ head: bytesSchema(HASH_BYTES), signature: bytesSchema(SIGNATURE_BYTES) }),
    ),
    signature: bytesSchema(SIGNATURE_BYTES),
    body: bytesSchema(),
  }),
  // Every message up to this sequence number has arrived.
  z.strictObject({ kind: z.literal('ack'), attempt: counter, sequence: counter }),
]);

export type Frame = z.infer<typeof frameSchema>;
export type Envelope = Extract<Frame, { kind: 'message' }>;

export function encodeFrame(frame: Frame): Uint8Array {
  // The encoder's buffer is twice as long, and a message to another thread would copy all of it.
  return encodeMessage(frame).slice();
}

export function decodeFrame(bytes: Uint8Array): Frame | undefined {
  return decodeMessage(frameSchema, bytes);
}
