import type { Network } from './network.ts';
import { labelOf, type Proposal } from './room-messages.ts';
import type { Member, RoomView } from './room-view.ts';
import type { Notice } from './situation.ts';

export function withoutNames(text: string, proposal: Proposal): string {
  return proposal.seats.reduce(
    (rest, { id }, i) => rest.replaceAll(labelOf(proposal, id), `Holder ${i + 1}`),
    text,
  );
}

/** A room's state for a bug ticket. Only what is listed here goes in: no name, key, link or address. */
export function reportOn(view: RoomView, network: Network, notice: Notice | undefined): string[] {
  const ice = network.hasTurn ? 'TURN' : network.crossesNetworks ? 'STUN only' : 'no STUN or TURN';
  const lines = [`Screen: ${view.phase}`, `Server: ${network.server}, ${ice}`];
  if ('members' in view) {
    const { parties, threshold, bits, purpose, multiplier } = view.settings;
    lines.push(`Settings: ${threshold} of ${parties}, ${bits} bits, ${purpose}, ${multiplier}`);
    if (view.coordinator) {
      const { isSelf, gone } = view.coordinator;
      lines.push(`Coordinator: ${isSelf ? 'this device' : gone ? 'away' : 'present'}`);
    }
    lines.push(...view.members.map((member) => memberLine(member, view.members)));
  }
  if (view.phase === 'ceremony') {
    lines.push(
      `Step: ${view.progress?.stage ?? 'none'}`,
      `Waiting for: ${view.waitingFor.join(', ')}`,
    );
  }
  if (notice)
    lines.push(`Last failure, at the step "${notice.stage ?? 'none'}": ${notice.nameless}`);
  return lines;
}

function memberLine(member: Member, members: readonly Member[]): string {
  const number = (id: string): number => members.findIndex((other) => other.id === id) + 1;
  const facts = [
    member.isSelf && 'this device',
    member.gone ? 'away' : 'present',
    member.silent && 'not answering',
    member.accepted && 'accepted',
    ...member.unlinked.map((id) => `no link to ${number(id) || 'the coordinator'}`),
    ...member.detours.map(({ to, via }) => `reaches ${number(to)} through ${number(via)}`),
  ];
  return `Holder ${number(member.id)}: ${facts.filter(Boolean).join(', ')}`;
}
