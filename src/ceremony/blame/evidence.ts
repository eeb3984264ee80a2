// What holders sign when they open a seed. See "The evidence" in docs/protocol/cheaters.md.
import * as z from 'zod/mini';
import { HASH_BYTES, hash } from '../../codec/hash.ts';
import { bytesSchema, countSchema } from '../../codec/wire.ts';
import { SIGNATURE_BYTES, type Signer, verifySignature } from '../../identity/signing.ts';
import { MAX_MESH_PARTIES, type Terms } from '../../keys/terms.ts';
import { SEED_BYTES } from '../../math/rng.ts';
import type { Position, SignedMessage } from '../../mpc/envelope.ts';
import { ceremonyId, type Opening } from '../opening.ts';

/**
 * Raise this with any change to what a party sends before READY. Holders sign it with their seeds,
 * so that software which computes otherwise can never replay them and take an honest one for a cheat.
 * Evidence of a released version must still be judged, as src/ceremony/protocol-1 does for version 1.
 */
export const REPLAY_VERSION = 2;

export function replayVersionOf(terms: Terms): number {
  return terms.protocol1 ? 1 : REPLAY_VERSION;
}

/** Two rounds, and a second message of each party that an echo brought to light. */
export const MAX_MESSAGES = 3 * MAX_MESH_PARTIES;
export const MAX_ROUND = 2 ** 32 - 1;

/** One ceremony: with everyone's seed, it fixes every byte that each holder had to send. */
export interface Run extends Opening {
  readonly terms: Terms;
  readonly attempt: number;
  /** Where the channel stood when it began. Only protocol 1 could run several on one channel. */
  readonly start: Position;
}

/** It holds no message's content, so it is small under every multiplier. */
export interface Evidence extends Run {
  readonly testimonies: readonly Testimony[];
  readonly messages: readonly SignedMessage[];
}

const holder = countSchema(1, MAX_MESH_PARTIES);

export const testimonySchema = z.strictObject({
  holder,
  seed: bytesSchema(SEED_BYTES),
  /** They say that a check failed, and do not merely answer someone who says so. */
  alarm: z.boolean(),
  /** The last round in which they sent anything. */
  round: countSchema(0, MAX_ROUND),
  /** All that they got in that round and the one before, where views can differ. */
  messages: z.readonly(
    z
      .array(
        z.strictObject({
          from: holder,
          heard: bytesSchema(HASH_BYTES),
          head: bytesSchema(HASH_BYTES),
          signature: bytesSchema(SIGNATURE_BYTES),
        }),
      )
      .check(z.maxLength(MAX_MESSAGES)),
  ),
  signature: bytesSchema(SIGNATURE_BYTES),
});

/** A holder's seed, opened under their signature. */
export type Testimony = z.infer<typeof testimonySchema>;

type Statement = Omit<Testimony, 'signature'>;

function testimonyHash(run: Run, { holder, seed, alarm, round, messages }: Statement): Uint8Array {
  const { terms, attempt, start } = run;
  return hash(
    'testimony',
    [
      replayVersionOf(terms),
      ceremonyId(terms, run),
      attempt,
      start.ceremony,
      start.round,
      start.heads,
    ],
    [holder, seed, alarm, round],
    messages.map(({ from, heard, head, signature }) => [from, heard, head, signature]),
  );
}

export async function testify(signer: Signer, run: Run, statement: Statement): Promise<Testimony> {
  return { ...statement, signature: await signer.sign(testimonyHash(run, statement)) };
}

export async function isGenuine(run: Run, testimony: Testimony): Promise<boolean> {
  const signingKey = run.terms.roster[testimony.holder - 1]?.signingKey;
  return (
    signingKey !== undefined &&
    verifySignature(signingKey, testimonyHash(run, testimony), testimony.signature)
  );
}
