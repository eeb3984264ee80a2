import { fault } from '../codec/failure.ts';
import type { Identity } from '../identity/signing.ts';
import { type GroupKey, headerHash, type KeyShare } from '../keys/group-key.ts';
import { nonSigners } from '../keys/key-checks.ts';
import { isKeyPurpose } from '../keys/purposes.ts';
import { checkTerms, type Terms } from '../keys/terms.ts';
import { readyHash, type Transcript } from '../keys/transcript.ts';
import { colludersResisted } from '../keys/trust.ts';
import type { Engine } from '../math/engine.ts';
import { publishBytes } from '../mpc/channel.ts';
import { runAudited } from './blame/audit.ts';
import { BlameProtocol, type Pledge } from './blame/blame-protocol.ts';
import type { CeremonyChannel } from './opening.ts';
import type { Progress } from './progress.ts';
import { findDealt } from './steps.ts';

/** Where a holder's share is safe from a crash. Each promise resolves once the write is durable. */
export interface ShareKeeper {
  /** Called before READY with no signatures on the key, and again with all of them. */
  keep(share: KeyShare): Promise<void>;
  /** Called if the attempt fails before this holder signs, when no usable key can come of it. */
  discard(share: KeyShare): Promise<void>;
}

export interface CeremonySeat {
  readonly terms: Terms;
  readonly identity: Identity;
  readonly channel: CeremonyChannel;
  readonly engine: Engine;
  readonly keeper: ShareKeeper;
  /** A seat without this answers no alarm, and raises none. */
  readonly pledge?: Pledge;
  /** Why this holder's earlier attempts ended, for an audited key to record. */
  readonly restarts?: readonly string[];
  onProgress?(progress: Progress): void;
  /** For replay and tests only. A seed must never serve a second attempt. */
  readonly seed?: Uint8Array;
}

export interface CeremonyResult {
  readonly share: KeyShare;
  readonly transcript: Transcript;
}

/**
 * One holder's side of one attempt, after Veugen, Attema and Spini: sieve, open N, trial division,
 * screen, gcd test, invert, certify, deal, trial decryption, READY, sign. All but the last two are
 * in steps.ts. See docs/protocol/ceremony.md.
 */
export async function runCeremony(seat: CeremonySeat): Promise<CeremonyResult> {
  const { terms, channel, identity } = seat;
  const { roster, purpose, rehearsal, multiplier } = terms;
  if (!isKeyPurpose(purpose)) throw new RangeError('These terms are not for a key.');
  checkTerms(terms);
  const blame = new BlameProtocol(seat, findDealt);
  const { meter, sharing, share, ...proofs } = terms.audit
    ? await runAudited(seat, blame, terms.audit)
    : await blame.play(findDealt, seat.seed);

  meter.enter('signing');
  await channel.checkSums?.();
  const key: GroupKey = {
    ...sharing,
    roster,
    purpose,
    rehearsal,
    multiplier,
    colluders: colludersResisted(terms),
    transcript: channel.transcript(),
    ...proofs,
    signatures: [],
  };
  return sign(seat, blame, { ...share, key, signingSecret: identity.exportSecret() });
}

/** Nobody signs the key until everyone's share is stored, so a signed key has all of its shares. */
async function sign(
  seat: CeremonySeat,
  blame: BlameProtocol,
  unsigned: KeyShare,
): Promise<CeremonyResult> {
  const { channel, keeper } = seat;
  const chains = channel.chains();
  await keeper.keep(unsigned);
  const ready = await blame.lastRound(
    () => signAll(seat, 'ready', readyHash(unsigned.key)),
    // A stored share can be signed for after a crash, so it must be gone before a seed is opened.
    () => keeper.discard(unsigned),
  );
  await seat.pledge?.(unsigned.key.ceremony, 'sign');
  // From here on others may end with a signed key, so the stored share stays whatever happens.
  const signatures = await signAll(seat, 'sign', headerHash(unsigned.key));
  const share = { ...unsigned, key: { ...unsigned.key, signatures } };
  await keeper.keep(share);
  return { share, transcript: { key: share.key, attempt: channel.attempt, chains, ready } };
}

/** A round in which everyone signs the same message, and checks all the signatures. */
export async function signAll(
  { channel, identity, terms }: Omit<CeremonySeat, 'keeper'>,
  tag: string,
  message: Uint8Array,
): Promise<Uint8Array[]> {
  const signatures = await publishBytes(channel, tag, await identity.sign(message));
  const [missing] = await nonSigners(terms.roster, message, signatures);
  if (missing) throw fault(missing, 'misfit-signature', { tag });
  return signatures.map((signature) => new Uint8Array(signature));
}
