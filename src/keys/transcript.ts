// The public record of a ceremony. See "Checking a transcript" in docs/protocol/cheaters.md.
import { equalBytes } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { hash } from '../codec/hash.ts';
import { at } from '../codec/lists.ts';
import { listed } from '../codec/text.ts';
import { holderLabel } from '../identity/roster.ts';
import { type ChainEntry, chainHead, EMPTY_CHAIN, transcriptHash } from '../mpc/envelope.ts';
import { showsRuns, showsToss } from './audit-record.ts';
import { signersOf } from './epochs.ts';
import type { GroupKey } from './group-key.ts';
import { nonSigners } from './key-checks.ts';
import { checkRounds } from './rounds.ts';

/** No chain in a file is longer. */
export const MAX_CHAIN_LENGTH = 2 ** 16;
/** So many digests take 57 MiB of a file. The rest of a message takes less than four digests do. */
const MAX_DIGESTS = 2 ** 20;
/** What is left of a chain that is abridged. */
const LAST_ROUNDS = 4;

/** Who sent what and when, as hashes. */
export interface Chains {
  readonly attempt: number;
  /** Each holder's messages in order, or the coordinator's alone if there was one. */
  readonly chains: readonly (readonly ChainEntry[])[];
  /** If the chains would not fit in a file: how many messages each lacks, and the head that those led to. */
  readonly omitted?: { readonly rounds: number; readonly heads: readonly Uint8Array[] };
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

export function headsOf({ attempt, chains, omitted }: Chains): Uint8Array[] {
  const first = (omitted?.rounds ?? 0) + 1;
  return chains.map((chain, i) =>
    chain.reduce(
      (previous, entry, s) =>
        chainHead({ attempt, from: i + 1, sequence: first + s, previous }, entry),
      omitted ? at(omitted.heads, i) : EMPTY_CHAIN,
    ),
  );
}

/** The most rounds that a file holds in full. Only a coordinator's one chain has fewer digests. */
export function mostRounds(chains: number): number {
  return Math.min(MAX_CHAIN_LENGTH, Math.floor(MAX_DIGESTS / (chains * (chains + 4))));
}

/** The record itself if a file can hold it, and otherwise its last rounds. */
export function abridged<T extends Chains>(record: T): T {
  const { attempt, chains } = record;
  const { length } = at(chains, 0);
  if (length <= mostRounds(chains.length)) return record;
  const rounds = length - LAST_ROUNDS;
  const heads = headsOf({ attempt, chains: chains.map((chain) => chain.slice(0, rounds)) });
  return {
    ...record,
    chains: chains.map((chain) => chain.slice(rounds)),
    omitted: { rounds, heads },
  };
}

export function checkChains(record: Chains, expected: Uint8Array): void {
  const { chains, omitted } = record;
  // Each head covers its place in the chain, so nobody can pass off a short record as a long one.
  const isWhole =
    !omitted ||
    (omitted.rounds + LAST_ROUNDS > mostRounds(chains.length) &&
      omitted.heads.length === chains.length &&
      chains.every(({ length }) => length === LAST_ROUNDS));
  if (!isWhole || !equalBytes(transcriptHash(headsOf(record)), expected)) throw altered();
}

/** Checks a transcript against the key that it carries, which must have passed `checkKey`. */
export async function checkTranscript(transcript: Transcript): Promise<void> {
  const { key, ready } = transcript;
  checkChains(transcript, key.transcript);
  await checkAuditRounds(transcript);
  if (key.protocol && key.epoch === 0) checkRounds(transcript, key);
  const signers = signersOf(key);
  if (ready.length > signers.length) throw altered();
  const unsigned = await nonSigners(signers, readyHash(key), ready);
  if (unsigned.length > 0) {
    const names = listed(unsigned.map((index) => holderLabel(signers, index)));
    throw new KeymootError(`The transcript lacks a valid signature from ${names}.`);
  }
}

/** The transcript of a refresh or a reshare has none, whatever its key once went through. */
async function checkAuditRounds({ key, chains, omitted }: Transcript): Promise<void> {
  const { audit, ceremony, epoch, parties } = key;
  if (!audit || epoch > 0) return;
  const shown = await Promise.all(
    chains.map(
      async (chain, i) =>
        (!!omitted || showsRuns(chain, audit, ceremony)) && showsToss(chain, i + 1, audit),
    ),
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
