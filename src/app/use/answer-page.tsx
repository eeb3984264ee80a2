import { type ReactNode, useCallback } from 'react';
import { joinAsk } from '../../../workers/browser/sessions.ts';
import type { Answerer, Delivery } from '../../room/asking.ts';
import type { Invitation } from '../../room/invitation.ts';
import { useSession, useView } from '../hooks/use-session.ts';
import { DownloadButton } from '../parts/download-button.tsx';
import { Connecting, DeadEnd, Invited } from '../parts/invited.tsx';
import { Busy, Notice } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import type { Route } from '../router.ts';
import { HolderSteps } from './holder-steps.tsx';

export default function AnswerPage({ route }: { route: Route }): ReactNode {
  return (
    <Invited link={route.fragment}>{(invitation) => <Join invitation={invitation} />}</Invited>
  );
}

function Join({ invitation }: { invitation: Invitation }): ReactNode {
  const { value: session, problem } = useSession(
    useCallback(() => joinAsk(invitation), [invitation]),
  );
  if (problem) return <DeadEnd message={problem} />;
  return session ? <Answer answerer={session.live} /> : <Connecting />;
}

function Answer({ answerer }: { answerer: Answerer }): ReactNode {
  const view = useView(answerer);
  if (view.phase === 'joining') return <Connecting />;
  if (view.phase === 'closed')
    return <DeadEnd message={view.message} onRetry={() => location.reload()} />;
  const send = async (part: File): Promise<void> =>
    answerer.send(new Uint8Array(await part.arrayBuffer()));
  return (
    <Page
      title="You are asked to help reveal a total"
      lead="Your part goes straight to whoever made this link."
    >
      <Card step={1} done title="The request">
        <dl className="facts">
          <dt>From</dt>
          <dd>
            Someone who gives their name as <bdi>{view.asker}</bdi>
          </dd>
          {view.note && (
            <>
              <dt>They say it is</dt>
              <dd>{view.note}</dd>
            </>
          )}
        </dl>
      </Card>
      <HolderSteps request={view.request} onPart={send}>
        {(part) => (
          <>
            {view.delivery && <DeliveryNotice delivery={view.delivery} />}
            <div className="actions">
              <DownloadButton file={part}>Download my part</DownloadButton>
            </div>
          </>
        )}
      </HolderSteps>
    </Page>
  );
}

function DeliveryNotice({ delivery }: { delivery: Delivery }): ReactNode {
  switch (delivery.state) {
    case 'sending':
      return <Busy>Computed. Sending…</Busy>;
    case 'delivered':
      return (
        <Notice tone="good">
          Delivered. The asker has checked your part, and you can close this page.
        </Notice>
      );
    case 'undelivered':
      return (
        <Notice tone="bad">
          Computed, not delivered. Download your part and send it to the asker yourself.
        </Notice>
      );
    case 'rejected':
      return <Notice tone="bad">The asker refused your part, saying: {delivery.message}</Notice>;
  }
}
