import { type ReactNode, useMemo } from 'react';
import { explain } from '../../codec/error.ts';
import { Invitation } from '../../room/invitation.ts';
import { Problem } from './notice.tsx';
import { Page } from './page.tsx';

interface InvitedProps {
  link: string;
  children(invitation: Invitation): ReactNode;
}

/** Shows its children if the link can be read, and otherwise says why not. */
export function Invited({ link, children }: InvitedProps): ReactNode {
  const parsed = useMemo(() => {
    try {
      return Invitation.parse(link);
    } catch (error) {
      return explain(error);
    }
  }, [link]);
  return typeof parsed === 'string' ? <DeadEnd message={parsed} /> : children(parsed);
}

export function DeadEnd({ message, onRetry }: { message: string; onRetry?(): void }): ReactNode {
  return (
    <Page title="You are not connected">
      <Problem>{message}</Problem>
      <div className="actions">
        {onRetry && (
          <button type="button" onClick={onRetry}>
            Try again
          </button>
        )}
        <a href="#/check">Check your connection</a>
        <a href="#/">Go to the home page</a>
      </div>
    </Page>
  );
}

export function Connecting(): ReactNode {
  return <Page title="Connecting…" lead="This usually takes a second or two." />;
}
