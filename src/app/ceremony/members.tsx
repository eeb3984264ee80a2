import type { ReactNode } from 'react';
import { oneTo } from '../../codec/lists.ts';
import type { Member } from '../../room/room-view.ts';
import { Card } from '../parts/page.tsx';

interface MemberRowsProps {
  members: readonly Member[];
  detail(member: Member): string | undefined;
  /** What stands at the end of a member's row. */
  children(member: Member, place: number): ReactNode;
  /** How many rows there are, with the empty seats. */
  seats?: number;
}

export function MemberRows({
  members,
  detail,
  children,
  seats = members.length,
}: MemberRowsProps): ReactNode {
  return (
    <ol className="rows" aria-live="polite">
      {members.map((member, i) => (
        <li key={member.id}>
          <span className="step">{i + 1}</span>
          <Who member={member} detail={detail(member)} />
          {children(member, i)}
        </li>
      ))}
      {oneTo(seats)
        .slice(members.length)
        .map((index) => (
          <li key={index}>
            <span className="step empty">{index}</span>
            <span className="hint">Empty seat</span>
          </li>
        ))}
    </ol>
  );
}

function Who({ member, detail }: { member: Member; detail: string | undefined }): ReactNode {
  const roles = [member.isSelf && 'you', member.isHost && 'host'].filter(Boolean).join(', ');
  return (
    <span className="grow">
      <span>
        <strong>
          <bdi>{member.name}</bdi>
        </strong>
        {roles && <span className="hint"> ({roles})</span>}
      </span>
      {detail && <span className="hint">{detail}</span>}
    </span>
  );
}

export function ReadyCard({
  members,
  children,
}: {
  members: readonly Member[];
  children: ReactNode;
}): ReactNode {
  const ready = members.filter(({ saved }) => saved).length;
  return <Card title={`Ready: ${ready} of ${members.length}`}>{children}</Card>;
}
