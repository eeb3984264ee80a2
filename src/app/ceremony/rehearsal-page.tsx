import { type ReactNode, useEffect, useState } from 'react';
import { type Rehearsed, rehearseHere } from '../../../workers/browser/sessions.ts';
import { settingsFor } from '../../ceremony/choice.ts';
import type { Progress } from '../../ceremony/progress.ts';
import type { Settings } from '../../ceremony/terms.ts';
import { explain } from '../../codec/error.ts';
import { changeBench } from '../bench.ts';
import type { Outcome } from '../hooks/use-task.ts';
import { DownloadButton } from '../parts/download-button.tsx';
import { Problem } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import { KeyMade, NextSteps } from './key-made.tsx';
import { Making } from './making.tsx';
import { ModulusMade } from './modulus-made.tsx';

const USUAL = settingsFor({});

export default function RehearsalPage(): ReactNode {
  return <Rehearsal settings={USUAL} />;
}

export function Rehearsal({ settings }: { settings: Settings }): ReactNode {
  const [progress, setProgress] = useState<Progress>();
  const [{ value, problem }, setOutcome] = useState<Outcome<Rehearsed>>({});
  useEffect(() => {
    const leaving = new AbortController();
    rehearseHere(settings, setProgress, leaving.signal).then(
      (made) => {
        const rehearsal = { keyId: made.result.key.id, shares: made.shares };
        if (made.shares.length > 0) changeBench(() => ({ rehearsal }));
        setOutcome({ value: made });
      },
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
    return <Making progress={progress} waitingFor={`${settings.parties} seats in this browser`} />;
  if (settings.purpose === 'modulus') return <ModulusMade result={value.result} />;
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
                ? 'Run a small poll, or encrypt and add a few numbers.'
                : 'Run a small poll.'}{' '}
              Then play the holders to reveal the total, without reloading this tab.
            </p>
            <NextSteps result={value.result} />
          </Card>
          <Card title="The shares">
            <p>
              This page forgets them when it is reloaded, so download any that you want to keep.
            </p>
            <div className="actions">
              {value.shares.map((share, i) => (
                <DownloadButton key={share.name} kind="small" file={share}>
                  Share {i + 1}
                </DownloadButton>
              ))}
            </div>
          </Card>
        </div>
        <KeyMade result={value.result} />
      </div>
    </Page>
  );
}
