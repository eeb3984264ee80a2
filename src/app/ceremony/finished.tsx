import type { ReactNode } from 'react';
import { inAppWorker } from '../../platform/browser/page.ts';
import { withReady } from '../../room/readiness.ts';
import type { SaveView } from '../../room/room-view.ts';
import type { Ending } from '../../services/seat/visits.ts';
import { whoMustSave } from '../../wording/rooms.ts';
import { OldShares } from '../custody/change-terms.tsx';
import { useTaskResult } from '../hooks/use-task.ts';
import { ForTheSafe } from '../keeping/for-the-safe.tsx';
import { Notice, Problem } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import { KeyMade, NextSteps } from './key-made.tsx';
import { ReadyCard } from './members.tsx';
import { Readiness } from './readiness.tsx';

/** For a holder who comes back after saving. Their seat's signing key was erased with the share. */
export function Finished({ seat, ending }: { seat: string; ending: Ending }): ReactNode {
  // The page may have closed in the middle of that.
  const { problem } = useTaskResult(() => inAppWorker((app) => app.kept.eraseSaved(seat)), [seat]);
  const { view, ready = [] } = ending;
  const own = view?.members.filter(({ isSelf }) => isSelf).map(({ id }) => id) ?? [];
  return (
    <Page
      wide
      title="Your share is saved"
      lead="Your part in making the key is done. You will need the file each time you help to reveal a total."
    >
      <Problem>{problem}</Problem>
      {view && <LastKnown view={withReady(view, [...ready, ...own])} />}
    </Page>
  );
}

function LastKnown({ view }: { view: SaveView }): ReactNode {
  const { members, result } = view;
  const awaited = whoMustSave(members);
  return (
    <div className="columns">
      <div className="stack loose">
        {awaited || view.coordinator ? (
          <Card title="The other holders">
            {awaited ? (
              <Notice tone="info">
                {awaited} This page has left the room, so ask them, or{' '}
                <a href="#/custody">run a check-up</a>.
              </Notice>
            ) : (
              <Notice tone="good">The coordinator reported that everyone has saved a share.</Notice>
            )}
            <OldShares view={view} />
            <NextSteps result={result} />
          </Card>
        ) : (
          <ReadyCard members={members}>
            <Readiness members={members} />
            <OldShares view={view} />
            <NextSteps result={result} />
          </ReadyCard>
        )}
        <Card title="Keep these with your share">
          <ForTheSafe facts={result.key} holder={result.index} />
        </Card>
      </div>
      <KeyMade result={result} />
    </div>
  );
}
