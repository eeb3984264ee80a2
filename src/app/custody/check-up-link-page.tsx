import type { ReactNode } from 'react';
import { type AskedByLink, WhenAsked } from '../parts/asked-by-link.tsx';
import { HandoverNotice } from '../parts/handover-notice.tsx';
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
        <p>Your share works.</p>
        <HandoverNotice handover={handover} noun="answer" to="asker" />
      </Proving>
    </Page>
  );
}
