import { termsHash } from '../../ceremony/terms.ts';
import { toBase64url } from '../../codec/bytes.ts';
import { hash } from '../../codec/hash.ts';
import { toPlainText } from '../../codec/text.ts';
import { safetyWords } from '../../identity/comparing.ts';
import type { Network } from '../network.ts';
import { withoutNames } from '../report.ts';
import { MAX_REASON_LENGTH, proposalId, termsOf } from '../room-messages.ts';
import type { LobbyView, Member, Namesake, Seated } from '../room-view.ts';
import { type Notice, reachOf } from '../situation.ts';
import { Mark, type StarProposal, type StarSetback } from './star-messages.ts';

interface Offer {
  readonly id: string;
  readonly words: readonly string[];
}

const offers = new WeakMap<StarProposal, Offer>();

/**
 * What there is to accept, once every seat is taken. Each device works it out from the roster that
 * it was shown, so a coordinator who shows two rosters makes two sets of words.
 */
export function offerOf(proposal: StarProposal): Offer | undefined {
  const { seats, settings, coordinator } = proposal;
  if (seats.length < settings.parties) return undefined;
  const hub = [coordinator.name, coordinator.id];
  const offer = offers.get(proposal) ?? {
    id: toBase64url(hash('coordinated proposal', proposalId(proposal), hub)),
    words: safetyWords(hash('coordinated terms', termsHash(termsOf(proposal)), hub)),
  };
  offers.set(proposal, offer);
  return offer;
}

export function coordinatorLabel({ coordinator }: StarProposal): string {
  return `${coordinator.name} (the coordinator)`;
}

/** Anything else that starts with a speaker's label could go on to accuse another. */
const OWN_DEEDS = [
  'stopped the ceremony',
  'ended the ceremony',
  'missed the start',
  'reloaded the page or restarted',
];

function isAdmission(label: string, reason: string): boolean {
  return OWN_DEEDS.some((deed) => reason === `${label} ${deed}.`);
}

/** Whatever is passed on says whose word it is. */
export function reportedBy(label: string, reason: string): string {
  return clipped(isAdmission(label, reason) ? reason : `${label} reports: ${reason}`);
}

/** A holder hears of the others through the coordinator alone, who could be making it up. */
export function hearsay(proposal: StarProposal, reason: string): string {
  const label = coordinatorLabel(proposal);
  if (isAdmission(label, reason)) return reason;
  return `${reportedBy(label, reason)} You have only the coordinator's word for that.`;
}

/** As much of a sentence as a message may carry. */
export function clipped(sentence: string): string {
  return toPlainText(sentence.slice(0, MAX_REASON_LENGTH));
}

export function noticeOf(proposal: StarProposal, { reason, stage }: StarSetback): Notice {
  const nameless = withoutNames(reason, proposal);
  return {
    text: reason,
    nameless: nameless.replaceAll(coordinatorLabel(proposal), 'The coordinator'),
    stage,
  };
}

/** The holders, counted from 1, who have this mark. */
export function marked(marks: Uint8Array, mark: number): number[] {
  return [...marks.keys()].filter((i) => hasMark(marks, i, mark)).map((i) => i + 1);
}

function hasMark(marks: Uint8Array, index: number, mark: number): boolean {
  return ((marks[index] ?? 0) & mark) !== 0;
}

export function seatedIn(
  network: Network,
  { settings, seats, coordinator }: StarProposal,
  marks: Uint8Array,
  accepted: boolean,
): Seated {
  const isSelf = coordinator.id === network.self;
  const contact = network.contacts.get(coordinator.id);
  const members = seats.map(
    ({ id, name }, i): Member => ({
      id,
      name,
      isSelf: id === network.self,
      isHost: false,
      gone: hasMark(marks, i, Mark.gone),
      silent: hasMark(marks, i, Mark.silent),
      unlinked: hasMark(marks, i, Mark.unlinked) ? [coordinator.id] : [],
      detours: [],
      removable: isSelf,
      accepted: hasMark(marks, i, Mark.accepted),
      saved: hasMark(marks, i, Mark.saved),
      stopped: hasMark(marks, i, Mark.stopped),
    }),
  );
  const gone = !isSelf && (contact?.gone ?? true);
  const { name } = coordinator;
  const silent = contact?.silent ?? false;
  return { settings, members, coordinator: { name, isSelf, gone, silent, accepted } };
}

interface LobbyNews {
  /** Whether the proposal is settled, and this device could run it. */
  readonly isOpen: boolean;
  readonly notice: Notice | undefined;
  readonly namesakes?: readonly Namesake[];
}

export function lobbyOf(
  network: Network,
  proposal: StarProposal,
  seated: Seated,
  { isOpen, notice, namesakes = [] }: LobbyNews,
): LobbyView {
  const offer = offerOf(proposal);
  return {
    phase: 'lobby',
    ...seated,
    ...reachOf(network, namesakes),
    safetyWords: offer?.words,
    offer: isOpen ? offer?.id : undefined,
    setback: notice?.text,
    setbackStage: notice?.stage,
  };
}
