import type { ReactNode } from 'react';
import type { AskedByLink } from '../parts/asked-by-link.tsx';
import { WhenAsked } from '../parts/asked-by-link.tsx';
import { Busy, Notice } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import type { Route } from '../router.ts';
import { PROVE_LEAD, Proving } from './prove-page.tsx';

export default function CheckUpLinkPage({ route }: { route: Route }): ReactNode {
  return <WhenAsked link={route.fragment}>{(asked) => <Answer {...asked} />}</WhenAsked>;
}

function Answer({ asker, request, handover, send }: AskedByLink): ReactNode {
  return (
    <Page title="Show that you still have your share" lead={PROVE_LEAD}>
      <Card step={1} done title="The check-up">
        <p>
          Someone who gives their name as <bdi>{asker}</bdi> is asking. They get your answer as soon
          as you load your share.
        </p>
      </Card>
      <Proving checkUp={request.file} onAnswer={send}>
        <Fate handover={handover} />
      </Proving>
    </Page>
  );
}

function Fate({ handover }: Pick<AskedByLink, 'handover'>): ReactNode {
  switch (handover.state) {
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
      return <Notice tone="bad">Your answer was refused: {handover.message}</Notice>;
  }
}
