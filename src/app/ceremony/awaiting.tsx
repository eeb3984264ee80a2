import type { ReactNode } from 'react';
import { listed } from '../../codec/text.ts';
import type { CeremonyView } from '../../room/room-view.ts';
import { useWakeLock } from '../hooks/use-wake-lock.ts';
import { Badge } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import { MemberRow } from './members.tsx';

const GIVE_UP =
  'Stop waiting and go back to the lobby? Your share stays in this browser, in case another holder finishes this key.';

interface AwaitingProps {
  view: CeremonyView;
  onGiveUp(): void;
}

/** The last step broke off, and the key lacks a signature. */
export function Awaiting({ view: { members, waitingFor }, onGiveUp }: AwaitingProps): ReactNode {
  useWakeLock();
  const isAwaited = (i: number): boolean => waitingFor.includes(i + 1);
  const names = listed(members.filter((_, i) => isAwaited(i)).map(({ name }) => name));
  return (
    <Page
      title={`The key is awaiting ${names}`}
      lead="The last step was cut off. The key cannot be saved or used until every holder has signed it."
    >
      <Card title="Signatures">
        <ol className="rows" aria-live="polite">
          {members.map((member, i) => (
            <MemberRow key={member.id} member={member} index={i + 1} detail={member.gone && 'Away'}>
              <Badge tone={isAwaited(i) ? 'warning' : 'good'}>
                {isAwaited(i) ? 'Awaited' : 'Signed'}
              </Badge>
            </MemberRow>
          ))}
        </ol>
        <p>
          Ask {names} to open the same link again, in the same browser. Your share is safe in this
          browser, so you may also close this page and all come back to the link later.
        </p>
        <div className="actions">
          <button type="button" onClick={() => confirm(GIVE_UP) && onGiveUp()}>
            Start again instead
          </button>
        </div>
      </Card>
    </Page>
  );
}
