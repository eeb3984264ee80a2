import { lazy, type ReactNode, Suspense } from 'react';
import { inAppWorker } from '../../platform/browser/page.ts';
import type { CheckUpReport } from '../../services/custody/check-up.ts';
import { type Bench, changeBench, useBench } from '../bench.ts';
import { useTask, useTaskResult } from '../hooks/use-task.ts';
import { OFFLINE } from '../offline.ts';
import { Action, Button } from '../parts/button.tsx';
import { DownloadButton } from '../parts/download-button.tsx';
import { FileDrop } from '../parts/file-drop.tsx';
import { Badge, Busy, Notice, Problem } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import { KeyStep } from '../use/file-slot.tsx';
import { type Collection, useCollection } from '../use/use-collection.ts';
import { CheckUpDrop } from './prove-page.tsx';

const CheckUpLink = OFFLINE ? undefined : lazy(() => import('./check-up-link.tsx'));

const ANSWERS: Collection = {
  slot: 'keymoot-check-up',
  answerKinds: ['check-up-answer'],
  requestOn: ({ checkUp }) => checkUp?.file,
  answersOn: ({ checkUp }) => checkUp?.answers,
  putBack: ({ file }, answers, { checkUp = { file, answers } }) => ({ checkUp }),
};

function addAnswers(more: readonly File[]): void {
  changeBench(({ checkUp }) => ({
    checkUp: checkUp && { ...checkUp, answers: [...checkUp.answers, ...more] },
  }));
}

export default function CheckUpPage(): ReactNode {
  const { key, checkUp } = useBench();
  const task = useTask();
  if (!useCollection(ANSWERS)) return <Busy>Opening what you had here…</Busy>;
  const keyFile = key?.facts.kind === 'public-key' ? key.file : undefined;
  const start = async (from: File): Promise<void> => {
    const file = await inAppWorker((app) => app.askCheckUp(from));
    changeBench(() => ({ checkUp: { file, answers: [] } }));
  };
  return (
    <Page
      title="Check who still has their share"
      lead={
        <>
          Each holder proves that their share works, and nothing is decrypted. If you were sent a
          check-up file, <a href="#/prove">answer it here</a>.
        </>
      }
    >
      <KeyStep loaded={key} />
      {keyFile && (
        <Card step={2} done={checkUp !== undefined} title="Ask the holders">
          {checkUp ? (
            <>
              {CheckUpLink && (
                <Suspense>
                  <CheckUpLink keyFile={keyFile} checkUp={checkUp.file} onAnswers={addAnswers} />
                </Suspense>
              )}
              <p>
                Holders can also answer a file, in their own time. Keep a copy: it takes the same
                file to check their answers.
              </p>
              <div className="actions">
                <DownloadButton file={checkUp.file}>Download the check-up</DownloadButton>
                <Button kind="small" onClick={() => changeBench(() => ({ checkUp: undefined }))}>
                  Start again
                </Button>
              </div>
            </>
          ) : (
            <>
              <Action kind="primary" onClick={() => task.run(() => start(keyFile))}>
                Start a check-up
              </Action>
              <Problem>{task.problem}</Problem>
              <CheckUpDrop label="Or load one that you started earlier" />
            </>
          )}
        </Card>
      )}
      {keyFile && checkUp && <Answers keyFile={keyFile} checkUp={checkUp} />}
    </Page>
  );
}

function Answers({
  keyFile,
  checkUp,
}: {
  keyFile: File;
  checkUp: NonNullable<Bench['checkUp']>;
}): ReactNode {
  const { value: report, problem } = useTaskResult(
    () => inAppWorker((app) => app.reportOnCheckUp(keyFile, checkUp.file, checkUp.answers)),
    [keyFile, checkUp],
  );
  return (
    <Card step={3} done={report?.answered.every(Boolean)} title="Who has answered">
      <div className="stack" aria-live="polite">
        {report ? <Standing report={report} /> : !problem && <Busy>Checking…</Busy>}
      </div>
      <Problem>{problem}</Problem>
      <FileDrop multiple label="Load answers" onFiles={addAnswers} />
    </Card>
  );
}

function Standing({
  report: { key, answered, spare, verdict, problems },
}: {
  report: CheckUpReport;
}): ReactNode {
  const rows = key.holders.map((name, i) => ({ name, index: i + 1, has: answered[i] }));
  return (
    <>
      <ol className="rows">
        {rows.map(({ name, index, has }) => (
          <li key={index}>
            <span className="step">{index}</span>
            <strong className="grow">
              <bdi>{name}</bdi>
            </strong>
            <Badge tone={has ? 'good' : 'warning'}>{has ? 'Share works' : 'No answer yet'}</Badge>
          </li>
        ))}
      </ol>
      <Notice tone={spare > 0 ? 'good' : spare === 0 ? 'warning' : 'info'}>
        {verdict}{' '}
        {!OFFLINE && spare >= 0 && answered.includes(false) && (
          <>
            If a share is lost, <a href="#/renew">a reshare replaces it</a>.
          </>
        )}
      </Notice>
      {[...new Set(problems)].map((text) => (
        <Problem key={text}>{text}</Problem>
      ))}
    </>
  );
}
