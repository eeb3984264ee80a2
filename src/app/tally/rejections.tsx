import type { Remote } from 'comlink';
import type { ReactNode } from 'react';
import { plural } from '../../codec/text.ts';
import type { OrganiserService } from '../../services/tally/organiser-service.ts';
import { useTask } from '../hooks/use-task.ts';
import { Action } from '../parts/button.tsx';
import { Notice, Problem } from '../parts/notice.tsx';
import { LongList } from './lists.tsx';

/** Has the organiser's worker do something, and then shows the ledger as it stands. */
export type ChangeTally = <T>(
  work: (organiser: Remote<OrganiserService>) => Promise<T>,
) => Promise<T>;

interface RejectionsProps {
  id: string;
  rejections: readonly string[];
  change: ChangeTally;
}

export function Rejections({ id, rejections, change }: RejectionsProps): ReactNode {
  const task = useTask();
  if (rejections.length === 0) return null;
  return (
    <Notice tone="bad" stacked>
      <strong>{plural(rejections.length, 'file')} not counted</strong>
      <LongList items={rejections} className="points" first={10}>
        {(reason) => reason}
      </LongList>
      <Action
        kind="small"
        onClick={() => task.run(() => change((organiser) => organiser.clearRejections(id)))}
      >
        Clear this list
      </Action>
      <Problem>{task.problem}</Problem>
    </Notice>
  );
}
