import type { ReactNode } from 'react';
import type { Member } from '../../room/room-view.ts';

interface MemberRowProps {
  member: Member;
  /** Their holder number. */
  index: number;
  detail?: ReactNode;
  children: ReactNode;
}

export function MemberRow({
  member: { name, isSelf, isHost },
  index,
  detail,
  children,
}: MemberRowProps): ReactNode {
  const roles = [isSelf && 'you', isHost && 'host'].filter(Boolean).join(', ');
  return (
    <li>
      <span className="step">{index}</span>
      <span className="grow">
        <span>
          <strong>
            <bdi>{name}</bdi>
          </strong>
          {roles && <span className="hint"> ({roles})</span>}
        </span>
        {detail && <span className="hint">{detail}</span>}
      </span>
      {children}
    </li>
  );
}
