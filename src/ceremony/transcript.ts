import { equalBytes } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { hash } from '../codec/hash.ts';
import { listed } from '../codec/text.ts';
import { holderLabel } from '../identity/roster.ts';
import { type ChainEntry, chainHead, EMPTY_CHAIN, transcriptHash } from '../mpc/envelope.ts';
import type { GroupKey } from './group-key.ts';
import { nonSigners } from './key-checks.ts';

/** The public record of a ceremony: who sent what and when, as hashes, and everyone's READY. */
export interface Transcript {
  readonly key: GroupKey;
  readonly attempt: number;
  /** Each holder's messages in order. */
  readonly chains: readonly (readonly ChainEntry[])[];
  readonly ready: readonly Uint8Array[];
}

/** READY says: I saw exactly these messages, and my share is stored. */
export function readyHash({ ceremony, transcript }: GroupKey): Uint8Array {
  return hash('ready', ceremony, transcript);
}

/** Checks a transcript against the key that it carries, which must have passed `checkKey`. */
export async function checkTranscript({ key, attempt, chains, ready }: Transcript): Promise<void> {
  const heads = chains.map((chain, i) =>
    chain.reduce(
      (previous, entry, s) => chainHead({ attempt, from: i + 1, sequence: s + 1, previous }, entry),
      EMPTY_CHAIN,
    ),
  );
  if (!equalBytes(transcriptHash(heads), key.transcript) || ready.length > key.parties) {
    throw new KeymootError(
      'The transcript is damaged or has been altered: it is not the one that made its key.',
    );
  }
  const unsigned = await nonSigners(key.roster, readyHash(key), ready);
  if (unsigned.length > 0) {
    const names = listed(unsigned.map((index) => holderLabel(key.roster, index)));
    throw new KeymootError(`The transcript lacks a valid signature from ${names}.`);
  }
}
