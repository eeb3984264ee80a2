import { Blame, Unproved } from '../../ceremony/blame/judge.ts';
import { type CeremonySeat, runCeremony } from '../../ceremony/ceremony.ts';
import { type ChangeSeat, runChange } from '../../ceremony/custody/hand-over.ts';
import { runModulusCeremony } from '../../ceremony/modulus.ts';
import { equalBytes } from '../../codec/bytes.ts';
import { failureOf, withNames } from '../../codec/failure.ts';
import { at } from '../../codec/lists.ts';
import { evidenceText } from '../../formats/evidence.ts';
import { modulusResult } from '../../formats/modulus.ts';
import { publicKeyFile, transcriptFile } from '../../formats/save.ts';
import { type Identity, verifySignature } from '../../identity/signing.ts';
import { placeIn } from '../../keys/change.ts';
import { signaturesOf, signersOf, withSignatures } from '../../keys/epochs.ts';
import { keyFacts } from '../../keys/facts.ts';
import { type GroupKey, headerHash, sharesId } from '../../keys/group-key.ts';
import { type Terms, termsHash } from '../../keys/terms.ts';
import { readyHash, type Transcript } from '../../keys/transcript.ts';
import type { AttemptFailure, NamedText, Success, Unfinished } from '../../room/seat-worker.ts';
import type { HolderSignatures } from '../../storage/signing-checkpoint.ts';
import type { Store } from '../../storage/store.ts';
import { supersedeEarlier } from '../../storage/superseded.ts';
import type { Vault } from '../../storage/vault.ts';
import { describeFailure } from '../../wording/failures.ts';
import { brief, type ReshareInputs } from '../custody/briefing.ts';

export async function namedText(file: File): Promise<NamedText> {
  return { name: file.name, text: await file.text() };
}

type Made = Pick<Success, 'key' | 'publicKey' | 'transcript' | 'endorsements'>;

/** Runs the ceremony that the terms ask for, and gives its public facts and files. */
export async function runKeygen(given: CeremonySeat, { pledges: conduct }: Vault): Promise<Made> {
  const seat: CeremonySeat = {
    ...given,
    pledge: (ceremony, deed) => conduct.pledge(ceremony, deed),
  };
  if (seat.terms.purpose === 'modulus') return modulusResult(await runModulusCeremony(seat));
  const restarts = seat.terms.audit ? await conduct.beginAudit() : undefined;
  const { transcript } = await runCeremony({ ...seat, restarts }).catch(async (error) => {
    // The key will record it as a sentence.
    const reason = describeFailure(withNames(failureOf(error), seat.terms.roster));
    if (restarts) await conduct.failAudit(restarts, reason);
    throw error;
  });
  return publicPart(transcript);
}

export function suspicionIn(error: unknown): Pick<AttemptFailure, 'suspects' | 'evidence'> {
  if (error instanceof Blame) return { suspects: [error.culprit], evidence: evidenceText(error) };
  return error instanceof Unproved ? { suspects: error.failure.others } : {};
}

/** The same for a refresh or a reshare. */
export async function runReshare(
  seat: Omit<ChangeSeat, 'share' | 'brief'>,
  inputs: ReshareInputs,
): Promise<Made> {
  const { transcript } = await runChange({
    ...seat,
    share: inputs.share,
    brief: (channel) => brief(seat.engine, channel, seat.terms, inputs),
  });
  await supersedeEarlier(inputs.records, transcript.key);
  return publicPart(transcript);
}

async function publicPart(transcript: Transcript): Promise<Made> {
  const { key } = transcript;
  return {
    key: keyFacts(key),
    publicKey: await namedText(publicKeyFile(key)),
    transcript: await namedText(transcriptFile(transcript)),
    endorsements: signaturesOf(key).map((signature, i) => ({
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
  { vault, identity, records }: { vault: Vault; identity: Identity; records: Store },
  terms: Terms,
  attempt: number,
  offered: readonly HolderSignatures[],
): Promise<Success | Unfinished | undefined> {
  const record = await vault.checkpoint.read();
  if (record?.attempt !== attempt || !equalBytes(record.terms, termsHash(terms))) return undefined;
  const share = (await vault.shares()).find(({ key }) => sharesId(key) === record.keyId);
  const index = placeIn(terms.roster, identity.publicKey);
  const draft = await vault.checkpoint.draft();
  // Only one who leaves has no share to store. Whoever comes back may bring another holder's file.
  if (share ? share.index !== index : index <= draft.key.parties) return undefined;

  const known = new Map(record.endorsements.map((known) => [known.holder, known]));
  if (!known.has(index)) {
    if (!terms.change) await vault.pledges.pledge(draft.key.ceremony, 'sign');
    const ready = await identity.sign(readyHash(draft.key));
    const signature = await identity.sign(headerHash(draft.key));
    known.set(index, { holder: index, ready, signature });
  }
  for (const one of offered) {
    if (!known.has(one.holder) && (await endorses(one, draft.key))) known.set(one.holder, one);
  }
  const endorsements = [...known.values()].sort((a, b) => a.holder - b.holder);
  await vault.checkpoint.endorse(endorsements);
  if (endorsements.length < terms.parties) return { ok: false, endorsements };

  const key = withSignatures(
    draft.key,
    endorsements.map(({ signature }) => signature),
  );
  if (share) await vault.keep({ ...share, key });
  await supersedeEarlier(records, key);
  const ready = endorsements.map((one) => one.ready);
  const made = await publicPart({ ...draft, key, ready });
  return { ok: true, index, ...made, ...record.figures };
}

async function endorses(
  { holder, ready, signature }: HolderSignatures,
  key: GroupKey,
): Promise<boolean> {
  const signingKey = signersOf(key)[holder - 1]?.signingKey;
  return (
    signingKey !== undefined &&
    (await verifySignature(signingKey, readyHash(key), ready)) &&
    (await verifySignature(signingKey, headerHash(key), signature))
  );
}
