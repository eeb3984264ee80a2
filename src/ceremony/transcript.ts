import { equalBytes } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { hash } from '../codec/hash.ts';
import { listed } from '../codec/text.ts';
import { holderLabel } from '../identity/roster.ts';
import { type ChainEntry, chainHead, EMPTY_CHAIN, transcriptHash } from '../mpc/envelope.ts';
import { showsAudit } from './blame/audit-record.ts';
import { signersOf } from './custody/epochs.ts';
import type { GroupKey } from './group-key.ts';
import { nonSigners } from './key-checks.ts';

/** Who sent what and when, as hashes. */
export interface Chains {
  readonly attempt: number;
  /** Each holder's messages in order, or the coordinator's alone if there was one. */
  readonly chains: readonly (readonly ChainEntry[])[];
}

/** The public record of a ceremony, with everyone's READY. */
export interface Transcript extends Chains {
  readonly key: GroupKey;
  readonly ready: readonly Uint8Array[];
}

/** READY says: I saw exactly these messages, and my share is stored. */
export function readyHash({ ceremony, transcript }: GroupKey): Uint8Array {
  return hash('ready', ceremony, transcript);
}

export function checkChains({ attempt, chains }: Chains, expected: Uint8Array): void {
  const heads = chains.map((chain, i) =>
    chain.reduce(
      (previous, entry, s) => chainHead({ attempt, from: i + 1, sequence: s + 1, previous }, entry),
      EMPTY_CHAIN,
    ),
  );
  if (!equalBytes(transcriptHash(heads), expected)) throw altered();
}

/** Checks a transcript against the key that it carries, which must have passed `checkKey`. */
export async function checkTranscript(transcript: Transcript): Promise<void> {
  const { key, ready } = transcript;
  checkChains(transcript, key.transcript);
  await checkAuditRounds(transcript);
  const signers = signersOf(key);
  if (ready.length > signers.length) throw altered();
  const unsigned = await nonSigners(signers, readyHash(key), ready);
  if (unsigned.length > 0) {
    const names = listed(unsigned.map((index) => holderLabel(signers, index)));
    throw new KeymootError(`The transcript lacks a valid signature from ${names}.`);
  }
}

/** The transcript of a refresh or a reshare has none, whatever its key once went through. */
async function checkAuditRounds({ key, chains }: Transcript): Promise<void> {
  const { audit, ceremony, epoch, parties } = key;
  if (!audit || epoch > 0) return;
  const shown = await Promise.all(
    chains.map((chain, i) => showsAudit(chain, i + 1, audit, ceremony)),
  );
  if (chains.length !== parties || shown.includes(false)) {
    throw new KeymootError('The transcript does not show the audit that its key claims.');
  }
}

function altered(): KeymootError {
  return new KeymootError(
    'The transcript is damaged or has been altered: it is not the one that made its key.',
  );
}
