import type { ReactNode } from 'react';
import type { Member } from '../../room/room-view.ts';
import { whoMustSave } from '../../wording/rooms.ts';
import { Badge, Notice } from '../parts/notice.tsx';
import { MemberRows } from './members.tsx';

export function Readiness({ members }: { members: readonly Member[] }): ReactNode {
  const awaited = whoMustSave(members);
  return (
    <>
      <MemberRows members={members} detail={adviceOn}>
        {({ saved, gone }) => (
          <Badge tone={saved ? 'good' : 'warning'}>
            {saved ? 'Ready' : gone ? 'Not known' : 'Not saved yet'}
          </Badge>
        )}
      </MemberRows>
      {awaited ? (
        <p className="hint">{awaited}</p>
      ) : (
        <Notice tone="good">
          Everyone has saved a working share of the same key. It is ready to use.
        </Notice>
      )}
    </>
  );
}

function adviceOn({ saved, stopped, gone }: Member): string | undefined {
  if (saved) return undefined;
  if (stopped)
    return 'Missed the last step. Send them the public key, to complete their share on the home page.';
  return gone
    ? 'Has left, so ask them. A share that is not saved waits on the home page, in the browser that they used.'
    : undefined;
}
