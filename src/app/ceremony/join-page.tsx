import { type ReactNode, useState } from 'react';
import { listed } from '../../codec/text.ts';
import { Button } from '../parts/button.tsx';
import { NameField, nameIn } from '../parts/name-field.tsx';
import { Notice } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import type { Route } from '../router.ts';
import { type ArrivalProps, Arriving } from './arriving.tsx';
import { RoomScreens } from './room-screens.tsx';

export default function JoinPage({ route }: { route: Route }): ReactNode {
  return <Arriving link={route.fragment}>{(arrival) => <Join {...arrival} />}</Arriving>;
}

function Join({ invitation, visit, inOtherTabs, retry }: ArrivalProps): ReactNode {
  const [name, setName] = useState<string>();
  const seated = visit?.name ?? name;
  if (seated)
    return <RoomScreens name={seated} where={invitation} earlier={visit} onRetry={retry} />;
  return (
    <Page
      title="You are invited to hold a share of a key"
      lead="You and the other holders will make a key together, and each keep one secret file: your share. It will take several shares to reveal anything that is locked with the key."
    >
      {inOtherTabs.length > 0 && (
        <Notice tone="warning">
          This browser is already in the room as {listed(inOtherTabs)}, in another tab. Joining here
          takes another seat.{' '}
          {invitation.occasion === 'crowd' ? 'Unless that tab is the coordinator, one' : 'One'}{' '}
          computer would then hold more than one share.
        </Notice>
      )}
      <Card title="Join the room">
        <form className="stack loose" action={(form) => setName(nameIn(form))}>
          <NameField hint="The other holders see it, and it is written into the public key." />
          <div className="actions">
            <Button type="submit" kind="primary">
              Join
            </Button>
            <span className="hint">
              You will see the people and the terms before you agree to anything.
            </span>
          </div>
        </form>
      </Card>
    </Page>
  );
}
