import type { ReactNode } from 'react';
import type { Member } from '../../room/room-view.ts';
import { Card } from '../parts/page.tsx';

interface MemberRowsProps {
  members: readonly Member[];
  detail(member: Member): string | undefined;
  /** What stands at the end of a member's row. */
  children(member: Member, place: number): ReactNode;
  /** What each member is there for, where that differs. */
  part?(member: Member): string | undefined;
  /** What to say of each seat that is not taken. */
  empty?: readonly string[];
}

export function MemberRows({
  members,
  detail,
  children,
  part,
  empty = [],
}: MemberRowsProps): ReactNode {
  return (
    <ol className="rows" aria-live="polite">
      {members.map((member, i) => (
        <li key={member.id}>
          <span className="step">{i + 1}</span>
          <Who member={member} part={part?.(member)} detail={detail(member)} />
          {children(member, i)}
        </li>
      ))}
      {empty.map((text, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: empty seats are alike
        <li key={i}>
          <span className="step empty">{members.length + i + 1}</span>
          <span className="hint">{text}</span>
        </li>
      ))}
    </ol>
  );
}

interface WhoProps {
  member: Member;
  part: string | undefined;
  detail: string | undefined;
}

function Who({ member, part, detail }: WhoProps): ReactNode {
  const roles = [member.isSelf && 'you', member.isHost && 'host'].filter(Boolean).join(', ');
  return (
    <span className="grow">
      <span>
        <strong>
          <bdi>{member.name}</bdi>
        </strong>
        {roles && <span className="hint"> ({roles})</span>}
        {part && `: ${part}`}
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
