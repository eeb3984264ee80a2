import { type ReactNode, useEffect } from 'react';
import { inAppWorker } from '../../platform/browser/page.ts';
import { changeBench, useBench } from '../bench.ts';
import { load } from '../files.ts';
import { useTaskResult } from '../hooks/use-task.ts';
import { DownloadAction } from '../parts/download-button.tsx';
import { LoadFile } from '../parts/file-drop.tsx';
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
  const take = async (chosen: File): Promise<void> => {
    const { file } = await load(chosen, ['check-up']);
    changeBench(() => ({ checkUp: { file, answers: [] } }));
  };
  return <LoadFile label={label} take={take} />;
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
  const { value: answer, problem } = useTaskResult(
    () => share && checkUp && inAppWorker((app) => app.answerCheckUp(share.file, checkUp)),
    [share, checkUp],
  );
  useEffect(() => {
    if (answer) onAnswer?.(answer);
  }, [answer, onAnswer]);
  return (
    <>
      <ShareStep step={2}>
        {share && checkUp && !answer && !problem && <Busy>Proving…</Busy>}
        <Problem>{problem}</Problem>
      </ShareStep>
      {answer && (
        <Card step={3} done title="Your answer">
          {children}
          <DownloadAction file={answer}>Download my answer</DownloadAction>
        </Card>
      )}
    </>
  );
}
