import { type ReactNode, useEffect, useState } from 'react';
import { settingsFor } from '../../ceremony/choice.ts';
import type { Progress } from '../../ceremony/progress.ts';
import { explain } from '../../codec/error.ts';
import { isKeyPurpose, type KeyPurpose } from '../../keys/purposes.ts';
import type { Settings } from '../../keys/terms.ts';
import { type RehearsedKey, rehearseHere } from '../../platform/browser/sessions.ts';
import { changeBench } from '../bench.ts';
import { fileOf, load } from '../files.ts';
import type { TaskResult } from '../hooks/use-task.ts';
import { Problem } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import type { Route } from '../router.ts';
import { KeyMade, NextSteps } from './key-made.tsx';
import { Making } from './making.tsx';
import { ModulusMade } from './modulus-made.tsx';
import { purposeIn } from './purpose.tsx';
import { RehearsalShares } from './rehearsal-shares.tsx';

export default function RehearsalPage({ route }: { route: Route }): ReactNode {
  const [settings] = useState(() => settingsFor({ purpose: purposeIn(route) }));
  return <Rehearsal settings={settings} />;
}

/** Lets the other pages play the holders, and offer the key unless a real one is in use. */
async function putOnBench(made: RehearsedKey): Promise<RehearsedKey> {
  if (made.shares.length === 0) return made;
  const key = await load(fileOf(made.result.publicKey));
  changeBench((now) => ({
    rehearsal: { keyId: made.result.key.id, shares: made.shares },
    key: now.key && !now.key.facts.key?.rehearsal ? now.key : key,
  }));
  return made;
}

export function Rehearsal({ settings }: { settings: Settings }): ReactNode {
  const [progress, setProgress] = useState<Progress>();
  const [{ value, problem }, setOutcome] = useState<TaskResult<RehearsedKey>>({});
  useEffect(() => {
    const leaving = new AbortController();
    rehearseHere(settings, setProgress, leaving.signal)
      .then(putOnBench)
      .then(
        (made) => setOutcome({ value: made }),
        (error) => leaving.signal.aborted || setOutcome({ problem: explain(error) }),
      );
    return () => leaving.abort();
  }, [settings]);

  if (problem) {
    return (
      <Page title="The rehearsal stopped">
        <Problem>{problem}</Problem>
        <p>
          <a href="#/">Go to the home page</a>
        </p>
      </Page>
    );
  }
  if (!value)
    return (
      <Making
        purpose={settings.purpose}
        progress={progress}
        waitingFor={`${settings.parties} seats in this browser`}
      />
    );
  if (!isKeyPurpose(settings.purpose)) return <ModulusMade result={value.result} />;
  return (
    <Page
      wide
      title="Your rehearsal key is made"
      lead="It was made just as a real key is, but with you in every seat. In a real room, each holder would get just one of these shares."
    >
      <div className="columns">
        <div className="stack loose">
          <Card title="Try it out">
            <p>
              {settings.purpose === 'general'
                ? 'Encrypt and add a few numbers.'
                : 'Run a small poll or sum.'}{' '}
              Then play the holders to reveal the total, without reloading this tab.
            </p>
            <NextSteps result={value.result} />
            <OtherKind purpose={settings.purpose} />
          </Card>
          <RehearsalShares made={value} />
        </div>
        <KeyMade result={value.result} />
      </div>
    </Page>
  );
}

function OtherKind({ purpose }: { purpose: KeyPurpose }): ReactNode {
  const [other, use] =
    purpose === 'tallies' ? ['general', 'encrypting numbers'] : ['tallies', 'a poll or a sum'];
  return (
    <p className="hint">
      Or <a href={`#/rehearse/${other}`}>try {use} instead</a>, with another kind of key.
    </p>
  );
}
