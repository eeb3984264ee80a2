import type { Member, RoomDiagnosis } from '../room/room-view.ts';
import { describeNamelessly } from './failures.ts';

/** A room's state for a bug ticket. Only what is listed here goes in: no name, key, link or address. */
export function reportOn({ view, network, failure }: RoomDiagnosis): string[] {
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
  if (failure)
    lines.push(
      `Last failure, at the step "${failure.stage ?? 'none'}": ${describeNamelessly(failure)}`,
    );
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
