// The steps from the opening to tried shares. See "Making a key" in docs/protocol/ceremony.md.
import { ProtocolError } from '../codec/failure.ts';
import type { Certificate } from '../keys/certificate.ts';
import type { Terms } from '../keys/terms.ts';
import type { Engine } from '../math/engine.ts';
import type { BoundedShare } from '../mpc/arithmetic.ts';
import type { Sharing } from '../paillier/sharing.ts';
import type { SecretShare } from '../sharing/polynomial.ts';
import { certify } from './certify.ts';
import { deal } from './dealing.ts';
import { passesGcdTest } from './filters.ts';
import { shareSecret } from './inversion.ts';
import { type CeremonyChannel, type Opening, openCeremony } from './opening.ts';
import { agreeOnTranscript, type Candidate, type Party } from './party.ts';
import { type Progress, ProgressMeter } from './progress.ts';
import { search } from './search.ts';
import { type SearchShape, searchShape } from './shape.ts';
import { trialDecryption } from './trial-decryption.ts';

/** Fewer than one in a thousand moduli that pass the screen honestly are rejected after it. */
const MAX_LATE_REJECTIONS = 8;

/** One party in the steps before READY, where all that it sends follows from its seed and what it hears. */
export interface Player {
  readonly terms: Terms;
  readonly channel: CeremonyChannel;
  readonly engine: Engine;
  readonly seed: Uint8Array;
  onProgress?(progress: Progress): void;
  /** Called once everyone is known to have the same ceremony id. */
  onAgreed?(opening: Opening): void;
}

export interface Certified {
  readonly party: Party;
  readonly meter: ProgressMeter;
  readonly n: bigint;
  readonly d: BoundedShare;
  readonly certificate: Certificate;
}

export interface Dealt {
  readonly meter: ProgressMeter;
  readonly sharing: Sharing;
  readonly share: SecretShare;
  readonly certificate: Certificate;
}

/** From the opening to shares that have been tried. */
export async function findDealt(player: Player): Promise<Dealt> {
  const { party, meter, n, d, certificate } = await findCertified(player);

  meter.enter('dealing');
  const { sharing, share } = await deal(party, n, d);

  meter.enter('trial');
  await trialDecryption(party, sharing, share);
  return { meter, sharing, share, certificate };
}

/** The first half of every ceremony: from the opening to a modulus with its certificate. */
export async function findCertified(player: Player): Promise<Certified> {
  const { terms, channel, engine } = player;
  const shape = searchShape(terms.parties, terms.bits);
  const meter = new ProgressMeter(shape.meanCandidates, player.onProgress);

  meter.enter('opening');
  const party = await openCeremony(channel, terms, engine, player.seed, player.onAgreed);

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
  throw new ProtocolError({ code: 'too-many-rejections' });
}

/** All that a party does before READY, which is what a replay repeats. */
export type Steps = (player: Player) => Promise<unknown>;
