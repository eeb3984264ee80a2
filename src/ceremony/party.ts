import { equalBytes } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import type { Engine } from '../math/engine.ts';
import type { Calculator } from '../mpc/arithmetic.ts';
import { type Channel, publishBytes } from '../mpc/channel.ts';
import type { Terms } from './terms.ts';

/** One party in one attempt. It holds that party's secrets and nobody else's. */
export interface Party extends Calculator {
  /** The ceremony id, to which every hash is bound. */
  readonly ceremony: Uint8Array;
  readonly terms: Terms;
  readonly engine: Engine;
}

/** A modulus, and this party's additive shares of its two factors. */
export interface Candidate {
  readonly n: bigint;
  readonly p: bigint;
  readonly q: bigint;
}

/** This party's share of φ = N + 1 − p − q. The party `lead` takes the public part. */
export function shareOfPhi(channel: Channel, { n, p, q }: Candidate, lead = 1): bigint {
  return (channel.self === lead ? n + 1n : 0n) - p - q;
}

/** Makes sure that everyone has seen the same messages, and gives their hash. */
export async function agreeOnTranscript(channel: Channel): Promise<Uint8Array> {
  const ours = channel.transcript();
  const theirs = await publishBytes(channel, 'compare', ours);
  const differing = theirs.findIndex((view) => !equalBytes(view, ours));
  if (differing >= 0) throw differentViews(channel, differing + 1);
  return ours;
}

/** Names no culprit: the party who saw something else may be the one who was lied to. */
export function differentViews(channel: Channel, party: number): KeymootError {
  return new KeymootError(
    `${channel.nameOf(party)} saw different messages, so some holder did not tell everyone the same.`,
  );
}
