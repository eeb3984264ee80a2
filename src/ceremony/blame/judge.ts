// The verdict on a run. See "Blame by replay" in docs/protocol/cheaters.md.
import { equalBytes, toHex } from '../../codec/bytes.ts';
import { KeymootError } from '../../codec/error.ts';
import { type Failure, ProtocolError } from '../../codec/failure.ts';
import { at, oneTo } from '../../codec/lists.ts';
import { verifySignature } from '../../identity/signing.ts';
import type { Engine } from '../../math/engine.ts';
import { type SignedMessage, signedPart, transcriptHash } from '../../mpc/envelope.ts';
import { seedCommitment } from '../opening.ts';
import type { Steps } from '../steps.ts';
import { type Evidence, isGenuine } from './evidence.ts';
import { hasGrounds } from './grounds.ts';
import { type ReplayedRound, replay } from './replay.ts';

/** Who cheated, as their own signature shows. */
export class Blame extends ProtocolError {
  declare readonly culprit: number;
  /** No more than it takes to reach this verdict again. */
  readonly evidence: Evidence;

  constructor(evidence: Evidence, failure: Failure & { readonly culprit: number }) {
    super(failure);
    this.evidence = evidence;
  }
}

/**
 * The attempt failed, and nothing signed shows whose fault that is. Its `others` are those whose
 * seeds never came, or whose alarm nothing bears out. They may be honest.
 */
export class Unproved extends ProtocolError {}

const NOTHING_HEARD = toHex(transcriptHash([]));

/**
 * The verdict on a run. The testimonies must be genuine and in order. Whatever else the evidence
 * holds or leaves out, an honest holder is safe.
 */
export async function judge(
  engine: Engine,
  steps: Steps,
  evidence: Evidence,
): Promise<Blame | Unproved> {
  const { terms, attempt, testimonies, commitments } = evidence;
  const liar = testimonies.find(
    ({ holder, seed }) =>
      !equalBytes(seedCommitment(terms, attempt, holder, seed), at(commitments, holder - 1)),
  );
  if (liar) {
    return new Blame(
      { ...evidence, testimonies: [liar], messages: [] },
      { code: 'wrong-seed', culprit: liar.holder },
    );
  }
  const silent = oneTo(terms.parties).filter((j) => testimonies.every((t) => t.holder !== j));
  if (silent.length === 0) return judgeByReplay(engine, steps, evidence);

  return (await findTwoFaced(evidence)) ?? new Unproved({ code: 'seeds-missing', others: silent });
}

/** Two messages signed after hearing the same, which convict with no seed. */
export async function findTwoFaced(evidence: Evidence): Promise<Blame | undefined> {
  const groups = byHeard(evidence);
  // First messages follow nothing fresh, so an honest holder signs one in every attempt.
  groups.delete(NOTHING_HEARD);
  for (const holder of oneTo(evidence.terms.parties)) {
    for (const group of groups.values()) {
      const theirs = group.filter(({ from }) => from === holder);
      if (versionsOf(theirs).length < 2) continue;
      const messages = versionsOf(await signedAmong(evidence, theirs)).slice(0, 2);
      if (messages.length === 2) {
        return new Blame(
          { ...evidence, testimonies: [], messages },
          { code: 'two-faced', culprit: holder },
        );
      }
    }
  }
  return undefined;
}

async function judgeByReplay(
  engine: Engine,
  steps: Steps,
  evidence: Evidence,
): Promise<Blame | Unproved> {
  const { terms, start, testimonies } = evidence;
  const groups = byHeard(evidence);
  const lastSent = Math.max(...testimonies.map(({ round }) => round));
  const course = new Map<string, readonly Uint8Array[] | undefined>([[NOTHING_HEARD, undefined]]);
  let last = start.heads;
  let blame: Blame | undefined;
  const seeds = testimonies.map(({ seed }) => seed);
  const goesOn = async (round: ReplayedRound): Promise<boolean> => {
    last = round.heads;
    // The first round is the commitments, so no signature in it is yet tied to a seed.
    const isTied = round.number > start.round + 1;
    course.set(toHex(round.heard), isTied ? round.heads : undefined);
    if (isTied) {
      blame = await findDeviation(evidence, round, groups.get(toHex(round.heard)) ?? []);
    }
    // One round more than anyone sent shows that all checks of the last one pass.
    return !blame && round.number <= lastSent;
  };
  const end = await replay(engine, steps, evidence, seeds, goesOn);
  if (blame) return blame;
  if (end === 'failed') {
    return new Unproved({ code: 'replay-fails' });
  }

  if (end === 'finished') course.set(toHex(transcriptHash(last)), undefined);
  const alarms = testimonies.filter(({ alarm }) => alarm);
  const accuser = alarms.find((alarm) => !hasGrounds(terms.roster, course, alarm));
  if (accuser) {
    return new Blame(
      { ...evidence, messages: [] },
      { code: 'false-alarm', culprit: accuser.holder },
    );
  }
  return new Unproved({ code: 'idle-alarm', others: alarms.map(({ holder }) => holder) });
}

/**
 * A signature covers all that its signer had heard, their own commitment included. So one who
 * heard just what the replay says, and signed something other than it says, did not follow the rules.
 */
async function findDeviation(
  evidence: Evidence,
  { number, tag, stage, heads }: ReplayedRound,
  messages: readonly SignedMessage[],
): Promise<Blame | undefined> {
  const isWrong = ({ from, head }: SignedMessage): boolean =>
    !equalBytes(head, at(heads, from - 1));
  const [wrong] = await signedAmong(evidence, messages.filter(isWrong));
  if (!wrong) return undefined;
  const theirs = messages.filter(({ from }) => from === wrong.from);
  const versions = versionsOf(await signedAmong(evidence, theirs)).slice(0, 2);
  const code = versions.length > 1 ? 'two-faced' : 'deviation';
  return new Blame(
    { ...evidence, messages: versions },
    { code, culprit: wrong.from, round: number, tag, stage },
  );
}

/** Every message in the evidence, by what its sender had heard, and then in the holders' order. */
function byHeard({ terms, messages, testimonies }: Evidence): Map<string, SignedMessage[]> {
  const all = [...messages, ...testimonies.flatMap((testimony) => testimony.messages)];
  const groups = new Map<string, SignedMessage[]>();
  for (const message of all.sort((a, b) => a.from - b.from)) {
    const heard = toHex(message.heard);
    if (message.from <= terms.parties) groups.set(heard, [...(groups.get(heard) ?? []), message]);
  }
  return groups;
}

function versionsOf(messages: readonly SignedMessage[]): SignedMessage[] {
  return [...new Map(messages.map((message) => [toHex(message.head), message])).values()];
}

async function signedAmong(
  { terms }: Evidence,
  messages: readonly SignedMessage[],
): Promise<SignedMessage[]> {
  const checking = messages.map(({ from, head, heard, signature }) =>
    verifySignature(at(terms.roster, from - 1).signingKey, signedPart(head, heard), signature),
  );
  const valid = await Promise.all(checking);
  return messages.filter((_, i) => valid[i]);
}

/** Judges evidence that came from anywhere, and refuses it unless it convicts someone. */
export async function checkEvidence(
  engine: Engine,
  steps: Steps,
  evidence: Evidence,
): Promise<Blame> {
  const { terms, commitments, nonces, start, testimonies } = evidence;
  const genuine = await Promise.all(testimonies.map((one) => isGenuine(evidence, one)));
  const wellFormed =
    [commitments, nonces, start.heads].every(({ length }) => length === terms.parties) &&
    testimonies.every(({ holder }, i) => genuine[i] && holder > (testimonies[i - 1]?.holder ?? 0));
  const verdict = wellFormed && (await judge(engine, steps, evidence));
  if (verdict instanceof Blame) return verdict;
  throw new KeymootError('The evidence is damaged or has been altered: it proves nothing.');
}
