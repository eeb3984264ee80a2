import { type ReactNode, useState } from 'react';
import { settingsFor } from '../../ceremony/choice.ts';
import { isCoordinated } from '../../keys/terms.ts';
import { Button } from '../parts/button.tsx';
import { NameField, nameIn } from '../parts/name-field.tsx';
import { Card, Page } from '../parts/page.tsx';
import type { Route } from '../router.ts';
import { Promises } from './promises.tsx';
import { purposeIn } from './purpose.tsx';
import { Rehearsal } from './rehearsal-page.tsx';
import { RoomScreens } from './room-screens.tsx';
import { SettingsFields } from './settings-fields.tsx';

export default function CreatePage({ route }: { route: Route }): ReactNode {
  const [settings, setSettings] = useState(() => settingsFor({ purpose: purposeIn(route) }));
  const [name, setName] = useState<string>();
  const [rehearsing, setRehearsing] = useState(false);
  if (rehearsing) return <Rehearsal settings={settings} />;
  if (name) return <RoomScreens name={name} where={settings} onRetry={() => setName(undefined)} />;
  return (
    <Page
      wide
      title="Create a key"
      lead="A key is shared among a few trusted people, its holders. You get a link to send them, and you must all be online together for a few minutes."
    >
      <div className="columns">
        <Card title="Settings">
          <form className="stack loose" action={(form) => setName(nameIn(form))}>
            <NameField
              hint={
                isCoordinated(settings)
                  ? 'The holders see it.'
                  : 'The other holders see it, and it is written into the public key.'
              }
            />
            <SettingsFields settings={settings} onChange={setSettings} />
            <div className="actions">
              <Button type="submit" kind="primary">
                Open a room
              </Button>
              {!isCoordinated(settings) && (
                <Button onClick={() => setRehearsing(true)}>Try it alone first</Button>
              )}
            </div>
          </form>
        </Card>
        <Promises settings={settings} />
      </div>
    </Page>
  );
}
