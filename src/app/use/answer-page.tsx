import type { ReactNode } from 'react';
import type { AskedByLink } from '../parts/asked-by-link.tsx';
import { WhenAsked } from '../parts/asked-by-link.tsx';
import { DownloadButton } from '../parts/download-button.tsx';
import { Fact, Facts } from '../parts/facts.tsx';
import { Busy, Notice } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import type { Route } from '../router.ts';
import { HolderSteps } from './holder-steps.tsx';

export default function AnswerPage({ route }: { route: Route }): ReactNode {
  return <WhenAsked link={route.fragment}>{(asked) => <Answer {...asked} />}</WhenAsked>;
}

function Answer({ asker, request, handover, send }: AskedByLink): ReactNode {
  return (
    <Page
      title="You are asked to help reveal a total"
      lead="Your part goes straight to whoever made this link."
    >
      <Card step={1} done title="The request">
        <Facts>
          <Fact name="From">
            Someone who gives their name as <bdi>{asker}</bdi>
          </Fact>
          {request.note && <Fact name="They say it is">{request.note}</Fact>}
        </Facts>
      </Card>
      <HolderSteps request={request.file} onPart={async (part) => send(part)}>
        {(part) => (
          <>
            <DeliveryNotice handover={handover} />
            <div className="actions">
              <DownloadButton file={part}>Download my part</DownloadButton>
            </div>
          </>
        )}
      </HolderSteps>
    </Page>
  );
}

function DeliveryNotice({ handover }: Pick<AskedByLink, 'handover'>): ReactNode {
  switch (handover.state) {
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
      return <Notice tone="bad">The asker refused your part, saying: {handover.message}</Notice>;
  }
}
