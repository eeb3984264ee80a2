import { randomBytes } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import type { Identity } from '../identity/signing.ts';
import type { Engine } from '../math/engine.ts';
import { SEED_BYTES } from '../math/rng.ts';
import type { BoundedShare } from '../mpc/arithmetic.ts';
import { fault, publishBytes } from '../mpc/channel.ts';
import { type Certificate, certify } from './certificate.ts';
import { deal } from './dealing.ts';
import { passesGcdTest } from './filters.ts';
import { type GroupKey, headerHash, type KeyShare } from './group-key.ts';
import { shareSecret } from './inversion.ts';
import { nonSigners } from './key-checks.ts';
import { type CeremonyChannel, open } from './opening.ts';
import { agreeOnTranscript, type Candidate, type Party } from './party.ts';
import { type Progress, ProgressMeter } from './progress.ts';
import { search } from './search.ts';
import { type SearchShape, searchShape } from './shape.ts';
import { checkTerms, type Terms } from './terms.ts';
import { readyHash, type Transcript } from './transcript.ts';
import { trialDecryption } from './trial-decryption.ts';
import { colludersResisted } from './trust.ts';

/** Fewer than one in a thousand moduli that pass the screen honestly are rejected after it. */
const MAX_LATE_REJECTIONS = 8;

/** Where a holder's share is safe from a crash. Each promise resolves once the write is durable. */
export interface ShareKeeper {
  /** Called before READY with no signatures on the key, and again with all of them. */
  keep(share: KeyShare): Promise<void>;
  /** Called if the attempt fails before this holder signs, when no usable key can come of it. */
  discard(share: KeyShare): Promise<void>;
}

export interface Seat {
  readonly terms: Terms;
  readonly identity: Identity;
  readonly channel: CeremonyChannel;
  readonly engine: Engine;
  readonly keeper: ShareKeeper;
  onProgress?(progress: Progress): void;
  /** For replay and tests only. A seed must never serve a second attempt. */
  readonly seed?: Uint8Array;
}

export interface Outcome {
  readonly share: KeyShare;
  readonly transcript: Transcript;
}

/** One holder's side of one attempt, after Veugen, Attema and Spini. See docs/protocol.md. */
export async function runCeremony(seat: Seat): Promise<Outcome> {
  const { terms, channel, identity } = seat;
  const { roster, purpose, rehearsal, multiplier } = terms;
  if (purpose === 'modulus') throw new RangeError('These terms are for a modulus alone.');
  const { party, meter, n, d, certificate } = await findCertified(seat);

  meter.enter('dealing');
  const { sharing, share } = await deal(party, n, d);

  meter.enter('trial');
  await trialDecryption(party, sharing, share);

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
    certificate,
    signatures: [],
  };
  return sign(seat, { ...share, key, signingSecret: identity.exportSecret() });
}

interface Certified {
  readonly party: Party;
  readonly meter: ProgressMeter;
  readonly n: bigint;
  readonly d: BoundedShare;
  readonly certificate: Certificate;
}

/** The first half of every ceremony: from the opening to a modulus with its certificate. */
export async function findCertified(seat: Omit<Seat, 'keeper'>): Promise<Certified> {
  const { terms, channel, engine } = seat;
  checkTerms(terms);
  const shape = searchShape(terms.parties, terms.bits);
  const meter = new ProgressMeter(shape.meanCandidates, seat.onProgress);

  meter.enter('opening');
  const party = await open(channel, terms, engine, seat.seed ?? randomBytes(SEED_BYTES));

  meter.enter('search');
  const { candidate, d } = await findModulus(party, shape, meter);

  meter.enter('certificate');
  await agreeOnTranscript(channel);
  const certificate = await certify(party, candidate, d.share);
  return { party, meter, n: candidate.n, d, certificate };
}

async function findModulus(
  party: Party,
  shape: SearchShape,
  meter: ProgressMeter,
): Promise<{ candidate: Candidate; d: BoundedShare }> {
  const candidates = search(party, shape, (added) => meter.count(added));
  for (let rejected = 0; rejected < MAX_LATE_REJECTIONS; rejected++) {
    const { value: candidate } = await candidates.next();
    const d = (await passesGcdTest(party, candidate)) && (await shareSecret(party, candidate));
    if (d) return { candidate, d };
  }
  throw new KeymootError(
    'Too many moduli passed the screen and then failed, so some holder is computing wrongly.',
  );
}

/** Nobody signs the key until everyone's share is stored, so a signed key has all of its shares. */
async function sign(seat: Seat, unsigned: KeyShare): Promise<Outcome> {
  const { channel, keeper } = seat;
  const chains = channel.chains();
  await keeper.keep(unsigned);
  let ready: Uint8Array[];
  try {
    ready = await signAll(seat, 'ready', readyHash(unsigned.key), 'transcript');
  } catch (error) {
    await keeper.discard(unsigned);
    throw error;
  }
  // From here on others may end with a signed key, so the stored share stays whatever happens.
  const signatures = await signAll(seat, 'sign', headerHash(unsigned.key), 'key');
  const share = { ...unsigned, key: { ...unsigned.key, signatures } };
  await keeper.keep(share);
  return { share, transcript: { key: share.key, attempt: channel.attempt, chains, ready } };
}

/** A round in which everyone signs the same message, and checks all the signatures. */
export async function signAll(
  { channel, identity, terms }: Omit<Seat, 'keeper'>,
  tag: string,
  message: Uint8Array,
  about: string,
): Promise<Uint8Array[]> {
  const signatures = await publishBytes(channel, tag, await identity.sign(message));
  const [missing] = await nonSigners(terms.roster, message, signatures);
  if (missing) throw fault(channel, missing, `sent a signature that does not fit the ${about}`);
  return signatures.map((signature) => new Uint8Array(signature));
}
