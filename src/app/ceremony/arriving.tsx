import { type ReactNode, useState } from 'react';
import type { Invitation } from '../../net/invitation.ts';
import { arriveAt } from '../../platform/browser/visits.ts';
import { useTaskResult } from '../hooks/use-task.ts';
import { DeadEnd, Invited } from '../parts/invited.tsx';
import { Finished } from './finished.tsx';

/** What this browser knows of a room, before it takes a seat there. */
export interface ArrivalProps extends Awaited<ReturnType<typeof arriveAt>> {
  readonly invitation: Invitation;
  /** Starts again from the link. */
  retry(): void;
}

type Show = (arrival: ArrivalProps) => ReactNode;

export function Arriving({ link, children }: { link: string; children: Show }): ReactNode {
  return (
    <Invited link={link}>
      {(invitation) => <Look invitation={invitation} show={children} />}
    </Invited>
  );
}

function Look({ invitation, show }: { invitation: Invitation; show: Show }): ReactNode {
  const [arrive, setArrive] = useState(() => () => arriveAt(invitation));
  const { value, problem } = useTaskResult(() => arrive(), [arrive]);
  const retry = (): void => setArrive(() => () => arriveAt(invitation));
  if (problem) return <DeadEnd message={problem} onRetry={retry} />;
  if (value?.visit?.ending.saved) return <Finished {...value.visit} />;
  return value && show({ ...value, invitation, retry });
}
