import { type ReactNode, useEffect, useMemo } from 'react';
import { inAppWorker } from '../../platform/browser/page.ts';
import { changeBench, useBench } from '../bench.ts';
import { load } from '../files.ts';
import { useTask, useTaskResult } from '../hooks/use-task.ts';
import { DownloadButton } from '../parts/download-button.tsx';
import { FileDrop } from '../parts/file-drop.tsx';
import { Busy, Notice, Problem } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import { ShareStep } from './share-step.tsx';

export const PROVE_LEAD =
  'It decrypts nothing, and gives away nothing but that you have your share.';

export default function ProvePage(): ReactNode {
  const { checkUp } = useBench();
  return (
    <Page title="Show that you still have your share" lead={PROVE_LEAD}>
      <Card step={1} done={checkUp !== undefined} title="The check-up">
        {checkUp && (
          <p>
            <bdi>{checkUp.file.name}</bdi>
          </p>
        )}
        <CheckUpDrop label={checkUp ? 'Load another check-up' : 'Load the check-up'} />
      </Card>
      <Proving checkUp={checkUp?.file}>
        <Notice tone="good">Your share works. Send this answer to whoever asked.</Notice>
      </Proving>
    </Page>
  );
}

export function CheckUpDrop({ label }: { label: string }): ReactNode {
  const task = useTask();
  const take = async (chosen: File): Promise<void> => {
    const { file } = await load(chosen, ['check-up']);
    changeBench(() => ({ checkUp: { file, answers: [] } }));
  };
  return (
    <>
      <FileDrop label={label} onFiles={([file]) => task.run(() => take(file))} />
      <Problem>{task.problem}</Problem>
    </>
  );
}

interface ProvingProps {
  checkUp: File | undefined;
  /** Memoised. */
  onAnswer?(answer: File): void;
  /** What to say once the answer is made. */
  children: ReactNode;
}

/** Steps 2 and 3 for a holder, however the check-up arrived. */
export function Proving({ checkUp, onAnswer, children }: ProvingProps): ReactNode {
  const { share } = useBench();
  const work = useMemo(
    () => share && checkUp && (() => inAppWorker((app) => app.answerCheckUp(share.file, checkUp))),
    [share, checkUp],
  );
  const { value: answer, problem } = useTaskResult(work);
  useEffect(() => {
    if (answer) onAnswer?.(answer);
  }, [answer, onAnswer]);
  return (
    <>
      <ShareStep step={2}>
        {work && !answer && !problem && <Busy>Proving…</Busy>}
        <Problem>{problem}</Problem>
      </ShareStep>
      {answer && (
        <Card step={3} done title="Your answer">
          {children}
          <div className="actions">
            <DownloadButton file={answer}>Download my answer</DownloadButton>
          </div>
        </Card>
      )}
    </>
  );
}
