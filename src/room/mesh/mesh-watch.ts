import { reportedBy } from '../../codec/failure.ts';
import { at } from '../../codec/lists.ts';
import type { Network } from '../../net/network.ts';
import type { AttemptRunner } from '../attempt-runner.ts';
import {
  isLater,
  type Proposal,
  type Status,
  type Statuses,
  seatsInTurn,
} from '../room-messages.ts';

/** Holds what a mesh is running against what its members say of themselves. */
export function watchMesh(
  { proposal, attempt, recovery }: AttemptRunner<Proposal>,
  { self, contacts }: Network,
  statuses: Statuses,
): void {
  if (!proposal) return;
  const seats = seatsInTurn(proposal);
  const others = seats.filter(({ id }) => id !== self).map(({ id }) => statuses.get(id));
  recovery?.offer(
    others.flatMap((status) => status?.signatures ?? []),
    isHopeless(proposal.attempt, others),
  );
  // A farewell may reach only some. Once one holder goes by the store, the absent are not waited for.
  const isRecovering = others.some((status) => status?.signatures);
  attempt?.watch((id, party) => {
    const [status, contact] = [statuses.get(id), contacts.get(id)];
    if (status && status.session !== at(seats, party - 1).session) return 'reloaded';
    if (status?.stopped?.attempt === proposal.attempt)
      return reportedBy(party, status.stopped.failure);
    if (contact?.left) return 'left';
    if (status?.proposal && isLater(status.proposal, proposal)) return 'changed-roster';
    return status?.signatures || (isRecovering && !contact?.linked) ? 'cut-off' : undefined;
  });
}

/** One holder has given up, and either they never signed or nobody has more to tell. */
function isHopeless(attempt: number, others: readonly (Status | undefined)[]): boolean {
  const neverSigned = (status?: Status): boolean =>
    status?.stopped?.attempt === attempt && !status.stopped.signed;
  const hasToldAll = (status?: Status): boolean =>
    status !== undefined && (!status.engaged || status.signatures !== undefined);
  return (
    others.some(neverSigned) ||
    (others.every(hasToldAll) && others.some((status) => !status?.engaged))
  );
}
