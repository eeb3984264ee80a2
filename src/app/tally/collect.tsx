import { type ReactNode, useMemo, useState } from 'react';
import { plural } from '../../codec/text.ts';
import type { TransferHostView } from '../../net/transfer-host.ts';
import type { Ledger } from '../../services/tally/inbox.ts';
import { standing } from '../../services/tally/standing.ts';
import type { EntryFacts, TallyFacts } from '../../tally/facts.ts';
import { entryCount } from '../../tally/list.ts';
import { useTask } from '../hooks/use-task.ts';
import { Button } from '../parts/button.tsx';
import { FileDrop } from '../parts/file-drop.tsx';
import { Notice, Problem } from '../parts/notice.tsx';
import { Card } from '../parts/page.tsx';
import { CopyOffer, copyAmong, type DroppedCopy } from './copy-offer.tsx';
import { LongList, Names, Warnings } from './lists.tsx';
import { ProgressBar, useProgress } from './progress.tsx';
import { type ChangeTally, Rejections } from './rejections.tsx';

interface CollectProps {
  tally: TallyFacts;
  ledger: Ledger;
  /** As in `Turn`. */
  copied: boolean;
  change: ChangeTally;
  post: TransferHostView;
}

export function Collect({ tally, ledger, copied, change, post }: CollectProps): ReactNode {
  const { id, invited } = tally;
  const { counted, replaced, missing, warnings } = useMemo(
    () => standing(tally, ledger.entries),
    [tally, ledger],
  );
  const changed = new Set(replaced.map(({ author }) => author));
  const [fraction, report] = useProgress();
  const task = useTask();
  const [copy, setCopy] = useState<DroppedCopy>();
  const take = async (files: DroppedCopy['files']): Promise<void> => {
    const hasMore = await change((organiser) => organiser.takeDropped(id, files, report));
    setCopy(hasMore ? await copyAmong(files) : undefined);
  };
  const leaveOut = ({ author, name }: EntryFacts): void => {
    if (!confirm(`Leave out the entry of ${name}? Their receipt will show them that you did.`))
      return;
    task.run(() => change((organiser) => organiser.leaveOut(id, author)));
  };
  return (
    <>
      <Card step={2} title="Collect the entries">
        <Count tally={tally} count={counted.length} />
        <p className="hint">
          {post.server === 'joined'
            ? 'While this page is open, entries arrive here by themselves. At other times people get a file to send you.'
            : post.server === 'connecting'
              ? 'Not connected yet. Until then, people get a file to send you.'
              : 'The server cannot be reached, so for now people get a file to send you.'}
          {invited === 0 && ` There is room for ${entryCount(tally.capacity)}.`}
        </p>
        <FileDrop
          multiple
          takesCopies
          label="Add entries that were sent to you"
          onFiles={(files) => task.run(() => take(files))}
        />
        {copy && <CopyOffer copy={copy} />}
        {task.busy && <ProgressBar fraction={fraction}>Checking the entries…</ProgressBar>}
        <Problem>{task.problem}</Problem>
        <Rejections id={id} rejections={ledger.rejections} change={change} />
        <Warnings warnings={warnings} />
        {missing.length > 0 && (
          <section className="stack" aria-label="Still missing">
            <h3>Still missing</h3>
            <Names names={missing} />
          </section>
        )}
        {counted.length > 0 && <h3>Entered</h3>}
        <LongList items={counted} className="rows" first={20}>
          {(entry) => (
            <>
              <span className="grow">
                <bdi>{entry.name}</bdi>
                <span className="hint">
                  Receipt {entry.receipt}
                  {changed.has(entry.author) && ', which replaces an earlier entry'}
                </span>
              </span>
              {invited === 0 && (
                <Button
                  kind="small"
                  aria-label={`Leave out ${entry.name}`}
                  onClick={() => leaveOut(entry)}
                >
                  Leave out
                </Button>
              )}
            </>
          )}
        </LongList>
      </Card>
      <Close
        tally={tally}
        count={counted.length}
        missing={missing.length}
        copied={copied}
        change={change}
      />
    </>
  );
}

export function Count({ tally, count }: Pick<CloseProps, 'tally' | 'count'>): ReactNode {
  return (
    <p className="standing" role="status">
      {tally.invited > 0
        ? `${count} of ${tally.invited} have entered`
        : `${entryCount(count)} so far`}
    </p>
  );
}

interface CloseProps {
  tally: TallyFacts;
  count: number;
  missing: number;
  copied: boolean;
  change: ChangeTally;
}

function Close({
  tally: { id, definition },
  count,
  missing,
  copied,
  change,
}: CloseProps): ReactNode {
  const { kind, minimum } = definition;
  const [asking, setAsking] = useState(false);
  const [fraction, report] = useProgress();
  const task = useTask();
  return (
    <Card step={3} title={`Close the ${kind}`}>
      <p>
        {count < minimum
          ? `It takes at least ${entryCount(minimum)}, so ${minimum - count} more must come in first.`
          : 'When everyone who is going to enter has done so, close it and ask the holders for the result.'}
      </p>
      {asking && (
        <Notice tone="warning">
          <strong>Closing is final.</strong> The result will be over these {entryCount(count)}, and
          none can be added or changed.
          {missing > 0 && ` That leaves out ${plural(missing, 'invitee')}.`}
          {copied &&
            ` If another browser has collected for this ${kind}, open it there first, so that the two can put their entries together.`}
        </Notice>
      )}
      <div className="actions">
        <Button disabled={count < minimum || task.busy} onClick={() => setAsking(!asking)}>
          {asking ? 'Keep it open' : `Close the ${kind}…`}
        </Button>
        {asking && (
          <Button
            kind="primary"
            disabled={task.busy}
            onClick={() => task.run(() => change((organiser) => organiser.close(id, report)))}
          >
            Close it for good
          </Button>
        )}
      </div>
      {task.busy && <ProgressBar fraction={fraction}>Closing…</ProgressBar>}
      <Problem>{task.problem}</Problem>
    </Card>
  );
}
