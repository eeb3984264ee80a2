import { type ReactNode, useMemo, useState } from 'react';
import { useBench } from '../bench.ts';
import { load } from '../files.ts';
import { useTask } from '../hooks/use-task.ts';
import { setShare } from '../keeping/loaded-share.ts';
import { Button } from '../parts/button.tsx';
import { Problem } from '../parts/notice.tsx';
import { Card } from '../parts/page.tsx';
import { ShareSlot } from '../use/file-slot.tsx';
import { HolderDecision, type Received } from './decision.tsx';
import { MoveRecord } from './holder-record.tsx';

type HolderProps = Omit<Received, 'request'> & { request: File | undefined };

/** A holder's steps, however the request arrived: load the share, look, endorse, and decide. */
export function HolderStep(props: HolderProps): ReactNode {
  const { share, rehearsal } = useBench();
  const [imports, setImports] = useState(0);
  const task = useTask();
  const { request } = props;
  // Nothing said or made for one share and request may linger for another.
  // biome-ignore lint/correctness/useExhaustiveDependencies: a change of these is what is counted
  const round = useMemo(() => crypto.randomUUID(), [share, request, imports]);
  const onImported = (): void => setImports(imports + 1);
  const take = async (file: File): Promise<void> => {
    setShare(await load(file, ['key-share']));
  };
  return (
    <>
      <Card title="Your share">
        <ShareSlot />
        {rehearsal && (
          <div className="actions">
            {rehearsal.shares.map((file, i) => (
              <Button key={file.name} kind="small" onClick={() => task.run(() => take(file))}>
                Play holder {i + 1}
              </Button>
            ))}
          </div>
        )}
        <Problem>{task.problem}</Problem>
        <p className="hint">
          Your share stays on this computer. Only a part made for this one total goes out.
        </p>
        {share && <MoveRecord share={share.file} onImported={onImported} />}
      </Card>
      {share && request && (
        <HolderDecision
          key={round}
          {...props}
          share={share.file}
          request={request}
          onImported={onImported}
        />
      )}
    </>
  );
}
