import { type ReactNode, useState } from 'react';
import type { Invitation } from '../../room/invitation.ts';
import { Invited } from '../parts/invited.tsx';
import { NameField, nameIn } from '../parts/name-field.tsx';
import { Card, Page } from '../parts/page.tsx';
import type { Route } from '../router.ts';
import { RoomScreens } from './room-screens.tsx';

export default function JoinPage({ route }: { route: Route }): ReactNode {
  return (
    <Invited link={route.fragment}>{(invitation) => <Join invitation={invitation} />}</Invited>
  );
}

function Join({ invitation }: { invitation: Invitation }): ReactNode {
  const [name, setName] = useState<string>();
  if (name)
    return <RoomScreens name={name} where={invitation} onRetry={() => setName(undefined)} />;
  return (
    <Page
      title="You are invited to hold a share of a key"
      lead="You and a few others will make a key together, and each keep one file. It will take several of those files to reveal anything that is encrypted with it."
    >
      <Card title="Join the room">
        <form className="stack loose" action={(form) => setName(nameIn(form))}>
          <NameField hint="The other holders see it, and it is written into the public key." />
          <div className="actions">
            <button type="submit" className="primary">
              Join
            </button>
            <span className="hint">
              You will see the people and the terms before you agree to anything.
            </span>
          </div>
        </form>
      </Card>
    </Page>
  );
}
