import { type ReactNode, useState } from 'react';
import { type Loaded, useBench } from '../bench.ts';
import { type ArrivalProps, Arriving } from '../ceremony/arriving.tsx';
import { RoomScreens } from '../ceremony/room-screens.tsx';
import { Action } from '../parts/button.tsx';
import { NameField, nameIn } from '../parts/name-field.tsx';
import { Card, Page } from '../parts/page.tsx';
import type { Route } from '../router.ts';
import { nameOn, ShareStep } from './share-step.tsx';

export default function ChangePage({ route }: { route: Route }): ReactNode {
  return <Arriving link={route.fragment}>{(arrival) => <Join {...arrival} />}</Arriving>;
}

function Join({ invitation, visit, retry }: ArrivalProps): ReactNode {
  const { share } = useBench();
  const [entry, setEntry] = useState<{ name: string; share?: Loaded }>();
  // Once the new share is made, it stands in for the old one.
  const last = visit?.ending.view;
  const hasNewShare = last && last.result.index <= last.members.length;
  const seated = visit && (!visit.withShare || hasNewShare) ? { name: visit.name } : entry;
  if (seated) {
    const earlier = visit?.name === seated.name ? visit : undefined;
    return <RoomScreens {...seated} where={invitation} earlier={earlier} onRetry={retry} />;
  }
  return (
    <Page
      title={last ? 'You have handed the key over' : 'You are invited to renew the shares of a key'}
      lead={
        last
          ? 'You get no new share. To see whether the new holders have saved theirs, load your old share and choose to use it anyway.'
          : visit
            ? `Load your old share again, to go back to your seat as ${visit.name}.`
            : 'Its holders are making new shares, perhaps for new people. You will see the people and the terms before you agree to anything.'
      }
    >
      <ShareStep title="If you hold a share of it now">
        {share && (
          <Action kind="primary" onClick={() => setEntry({ name: nameOn(share), share })}>
            Join as {nameOn(share)}
          </Action>
        )}
      </ShareStep>
      {!visit && (
        <Card title="If you are new, or have lost your share">
          <form className="stack loose" action={(form) => setEntry({ name: nameIn(form) })}>
            <NameField hint="The other holders see it, and it is written into the public key." />
            <Action type="submit">Join with no share</Action>
          </form>
        </Card>
      )}
    </Page>
  );
}
