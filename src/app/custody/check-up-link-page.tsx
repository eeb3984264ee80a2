import { type ReactNode, useCallback } from 'react';
import { joinAsk } from '../../../workers/browser/ask-sessions.ts';
import type { Answerer, Delivery } from '../../room/asking.ts';
import { useView } from '../hooks/use-session.ts';
import { Connecting, DeadEnd, Visiting } from '../parts/invited.tsx';
import { Busy, Notice } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import type { Route } from '../router.ts';
import { PROVE_LEAD, Proving } from './prove-page.tsx';

export default function CheckUpLinkPage({ route }: { route: Route }): ReactNode {
  return (
    <Visiting link={route.fragment} join={joinAsk}>
      {(answerer) => <Answer answerer={answerer} />}
    </Visiting>
  );
}

function Answer({ answerer }: { answerer: Answerer }): ReactNode {
  const view = useView(answerer);
  const send = useCallback(
    (answer: File) =>
      void answer.arrayBuffer().then((bytes) => answerer.send(new Uint8Array(bytes))),
    [answerer],
  );
  if (view.phase === 'joining') return <Connecting />;
  if (view.phase === 'closed')
    return <DeadEnd message={view.message} onRetry={() => location.reload()} />;
  return (
    <Page title="Show that you still have your share" lead={PROVE_LEAD}>
      <Card step={1} done title="The check-up">
        <p>
          Someone who gives their name as <bdi>{view.asker}</bdi> is asking. They get your answer as
          soon as you load your share.
        </p>
      </Card>
      <Proving checkUp={view.request} onAnswer={send}>
        <Fate delivery={view.delivery ?? { state: 'sending' }} />
      </Proving>
    </Page>
  );
}

function Fate({ delivery }: { delivery: Delivery }): ReactNode {
  switch (delivery.state) {
    case 'sending':
      return <Busy>Your share works. Sending the answer…</Busy>;
    case 'delivered':
      return (
        <Notice tone="good">
          Your share works, and your answer is delivered. You can close this page.
        </Notice>
      );
    case 'undelivered':
      return (
        <Notice tone="bad">
          Your share works, but the answer was not delivered. Download it and send it yourself.
        </Notice>
      );
    case 'rejected':
      return <Notice tone="bad">Your answer was refused: {delivery.message}</Notice>;
  }
}
