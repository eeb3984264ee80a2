import { type Outcome, runCeremony, type Seat } from '../src/ceremony/ceremony.ts';
import { type GroupKey, headerHash } from '../src/ceremony/group-key.ts';
import { runModulusCeremony } from '../src/ceremony/modulus.ts';
import { type Terms, termsHash } from '../src/ceremony/terms.ts';
import { readyHash } from '../src/ceremony/transcript.ts';
import { equalBytes } from '../src/codec/bytes.ts';
import { at } from '../src/codec/lists.ts';
import { keyFacts } from '../src/files/facts.ts';
import type { Endorsement } from '../src/files/last-step.ts';
import { modulusResult } from '../src/files/modulus-formats.ts';
import { publicKeyFile, transcriptFile } from '../src/files/save.ts';
import type { Vault } from '../src/files/vault.ts';
import { Identity, verifySignature } from '../src/identity/signing.ts';
import { keyId } from '../src/paillier/public-key.ts';
import type { NamedText, Success, Unfinished } from '../src/room/seat-worker.ts';

export async function namedText(file: File): Promise<NamedText> {
  return { name: file.name, text: await file.text() };
}

type Made = Pick<Success, 'key' | 'publicKey' | 'transcript' | 'endorsements'>;

/** Runs the ceremony that the terms ask for, and gives its public facts and files. */
export async function make(seat: Seat): Promise<Made> {
  if (seat.terms.purpose === 'modulus') return modulusResult(await runModulusCeremony(seat));
  return publicPart(await runCeremony(seat));
}

async function publicPart({ share: { key }, transcript }: Outcome): Promise<Made> {
  return {
    key: keyFacts(key),
    publicKey: await namedText(publicKeyFile(key)),
    transcript: await namedText(transcriptFile(transcript)),
    endorsements: key.signatures.map((signature, i) => ({
      holder: i + 1,
      ready: at(transcript.ready, i),
      signature,
    })),
  };
}

/**
 * Finishes a ceremony that broke off at its last step. This holder may sign without having heard
 * every READY: a key needs every signature, and each holder signs only a share that is stored.
 */
export async function finishStored(
  vault: Vault,
  terms: Terms,
  attempt: number,
  offered: readonly Endorsement[],
): Promise<Success | Unfinished | undefined> {
  const record = await vault.lastStep.read();
  if (record?.attempt !== attempt || !equalBytes(record.terms, termsHash(terms))) return undefined;
  const share = (await vault.shares()).find(({ key }) => keyId(key) === record.keyId);
  if (!share) return undefined;

  const known = new Map(record.endorsements.map((known) => [known.holder, known]));
  if (!known.has(share.index)) {
    const identity = new Identity(share.signingSecret);
    const ready = await identity.sign(readyHash(share.key));
    const signature = await identity.sign(headerHash(share.key));
    known.set(share.index, { holder: share.index, ready, signature });
  }
  for (const one of offered) {
    if (!known.has(one.holder) && (await endorses(one, share.key))) known.set(one.holder, one);
  }
  const endorsements = [...known.values()].sort((a, b) => a.holder - b.holder);
  await vault.lastStep.endorse(endorsements);
  if (endorsements.length < terms.parties) return { ok: false, endorsements };

  const key = { ...share.key, signatures: endorsements.map(({ signature }) => signature) };
  await vault.keep({ ...share, key });
  const ready = endorsements.map((one) => one.ready);
  const transcript = { ...(await vault.lastStep.draft()), key, ready };
  const made = await publicPart({ share: { ...share, key }, transcript });
  return { ok: true, index: share.index, ...made, ...record.figures };
}

async function endorses(
  { holder, ready, signature }: Endorsement,
  key: GroupKey,
): Promise<boolean> {
  const signingKey = key.roster[holder - 1]?.signingKey;
  return (
    signingKey !== undefined &&
    (await verifySignature(signingKey, readyHash(key), ready)) &&
    (await verifySignature(signingKey, headerHash(key), signature))
  );
}
