import type { ReactNode } from 'react';
import { joinAsk } from '../../../workers/browser/ask-sessions.ts';
import type { Answerer, Delivery } from '../../room/asking.ts';
import { useView } from '../hooks/use-session.ts';
import { DownloadButton } from '../parts/download-button.tsx';
import { Fact, Facts } from '../parts/facts.tsx';
import { Connecting, DeadEnd, Visiting } from '../parts/invited.tsx';
import { Busy, Notice } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import type { Route } from '../router.ts';
import { HolderSteps } from './holder-steps.tsx';

export default function AnswerPage({ route }: { route: Route }): ReactNode {
  return (
    <Visiting link={route.fragment} join={joinAsk}>
      {(answerer) => <Answer answerer={answerer} />}
    </Visiting>
  );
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
        <Facts>
          <Fact name="From">
            Someone who gives their name as <bdi>{view.asker}</bdi>
          </Fact>
          {view.note && <Fact name="They say it is">{view.note}</Fact>}
        </Facts>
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
