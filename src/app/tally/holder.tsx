import { type ReactNode, useMemo, useState } from 'react';
import { atClerk } from '../../../workers/browser/at-clerk.ts';
import { listed } from '../../codec/text.ts';
import type { TallyQuestion } from '../../files/tally/question.ts';
import type { Handover } from '../../room/courier.ts';
import { entryCount } from '../../tally/list.ts';
import { changeBench, useBench } from '../bench.ts';
import { load } from '../files.ts';
import { useOutcome, useTask } from '../hooks/use-task.ts';
import { DownloadButton } from '../parts/download-button.tsx';
import { CodeFact, Fact, Facts } from '../parts/facts.tsx';
import { FileDrop } from '../parts/file-drop.tsx';
import { Notice, Problem } from '../parts/notice.tsx';
import { Card } from '../parts/page.tsx';
import { ShareSlot } from '../use/file-slot.tsx';
import { partsNeeded } from '../use/holder-steps.tsx';
import { type Sent, SentNotice } from './handing.tsx';
import { Names, Warnings } from './lists.tsx';
import { useProgress, Working } from './progress.tsx';

interface HolderProps {
  request: File | undefined;
  /** Other holders' endorsements, beside those in the request. Must be memoised. */
  endorsements: readonly File[];
  /** Takes a file to the organiser. Without it, the holder downloads the file. */
  send?: ((file: File) => Promise<Handover>) | undefined;
}

/** A holder's steps, however the request arrived: load the share, look, endorse, and decide. */
export function Holder(props: HolderProps): ReactNode {
  const { share, rehearsal } = useBench();
  const [imports, setImports] = useState(0);
  const task = useTask();
  const { request } = props;
  // Nothing said or made for one share and request may linger for another.
  // biome-ignore lint/correctness/useExhaustiveDependencies: a change of these is what is counted
  const round = useMemo(() => crypto.randomUUID(), [share, request, imports]);
  const take = async (file: File): Promise<void> => {
    const loaded = await load(file, ['key-share']);
    changeBench(() => ({ share: loaded }));
  };
  return (
    <>
      <Card title="Your share">
        <ShareSlot />
        {rehearsal && (
          <div className="actions">
            {rehearsal.shares.map((file, i) => (
              <button
                key={file.name}
                type="button"
                className="small"
                onClick={() => task.run(() => take(file))}
              >
                Play holder {i + 1}
              </button>
            ))}
          </div>
        )}
        <Problem>{task.problem}</Problem>
        <p className="hint">
          Your share stays on this computer. Only a part made for this one total goes out.
        </p>
        {share && <HolderRecord share={share.file} onImported={() => setImports(imports + 1)} />}
      </Card>
      {share && request && <Decision key={round} {...props} share={share.file} request={request} />}
    </>
  );
}

function HolderRecord({ share, onImported }: { share: File; onImported(): void }): ReactNode {
  const [imported, setImported] = useState<number>();
  const task = useTask();
  const take = async (file: File): Promise<void> => {
    setImported(await atClerk((clerk) => clerk.importRecord(share, file)));
    onImported();
  };
  return (
    <details>
      <summary>Your record of what you have revealed</summary>
      <div className="stack">
        <p className="hint">
          This browser remembers each total that you help to reveal, so that it can refuse a second
          one. Before you use your share anywhere else, download the record here and import it
          there.
        </p>
        <FileDrop label="Import my record" onFiles={([file]) => task.run(() => take(file))} />
        <Problem>{task.problem}</Problem>
        {imported !== undefined && !task.problem && (
          <Notice tone="good">
            Imported, with {imported} {imported === 1 ? 'tally' : 'tallies'}.
          </Notice>
        )}
        <div className="actions">
          <DownloadButton kind="small" file={() => atClerk((clerk) => clerk.exportRecord(share))}>
            Download my record
          </DownloadButton>
        </div>
      </div>
    </details>
  );
}

type DecisionProps = HolderProps & { share: File; request: File };

function Decision({ share, request, endorsements, send }: DecisionProps): ReactNode {
  const [dropped, setDropped] = useState<readonly File[]>([]);
  const asked = useMemo(
    () => ({ share, request, endorsements: [...endorsements, ...dropped] }),
    [share, request, endorsements, dropped],
  );
  const [fraction, report] = useProgress();
  const { value, problem } = useOutcome(
    useMemo(() => () => atClerk((clerk) => clerk.review(asked, report)), [asked, report]),
  );
  // The page holds still while a new endorsement is checked. The worker checks all again anyway.
  const [question, setQuestion] = useState(value);
  if (value && value !== question) setQuestion(value);
  const [made, setMade] = useState<{ endorse?: Sent; answer?: Sent }>({});
  const task = useTask();

  const make = async (deed: 'endorse' | 'answer'): Promise<void> => {
    // Answering binds a holder as endorsing does, so the others may as well hear of it.
    if (deed === 'answer' && send && !made.endorse && !question?.repeat) await make('endorse');
    const file = made[deed]?.file ?? (await atClerk((clerk) => clerk[deed](asked, report)));
    const show = (handover: Sent['handover']): void =>
      setMade((now) => ({ ...now, [deed]: { file, handover } }));
    show({ state: send ? 'sending' : 'by-file' });
    if (send) show(await send(file));
  };

  if (problem) return <Problem>{problem}</Problem>;
  if (!question)
    return <Working fraction={fraction}>Checking every entry and adding them up…</Working>;
  const { have, need, absent } = question.endorsements;
  const button = (deed: 'endorse' | 'answer', label: string, primary: boolean): ReactNode => (
    <div className="actions">
      <button
        type="button"
        className={primary ? 'primary' : undefined}
        disabled={task.busy}
        onClick={() => task.run(() => make(deed))}
      >
        {label}
      </button>
    </div>
  );
  const endorsesFirst = !made.endorse && (send !== undefined || question.refusal !== undefined);
  return (
    <>
      <Asked question={question} />
      {(question.tally.definition.strict || !(made.answer || question.repeat)) && (
        <Card
          title={`Agree on the list with the other holders${question.tally.definition.strict ? '' : ' (optional)'}`}
        >
          <p>
            To endorse is to promise that you will reveal this tally over these entries and no
            others. Once {need} holders have, nobody can get a second total by asking someone else.
          </p>
          <Notice tone={have >= need ? 'good' : 'info'}>
            {have >= need
              ? 'Enough of the other holders have endorsed this list.'
              : `Of the others, ${listed(absent)} ${absent.length === 1 ? 'has' : 'have'} not endorsed it yet.`}
          </Notice>
          {made.endorse ? (
            <SentNotice
              sent={made.endorse}
              noun="endorsement"
              onRetry={() => task.run(() => make('endorse'))}
            />
          ) : (
            button('endorse', 'Endorse this list', endorsesFirst)
          )}
          {have < need && !send && (
            <FileDrop
              multiple
              label="Load other holders' endorsements"
              onFiles={(files) => setDropped([...dropped, ...files])}
            />
          )}
        </Card>
      )}
      <Card title="Your decision">
        {made.answer ? (
          <>
            <SentNotice
              sent={made.answer}
              noun="part"
              onRetry={() => task.run(() => make('answer'))}
            />
            {question.stage === 'counts' && (
              <p>This was the first of two stages. A second request will follow, for the totals.</p>
            )}
          </>
        ) : (
          <>
            {question.repeat && (
              <Notice tone="info">
                You have agreed to reveal this same list of entries before.
              </Notice>
            )}
            <Warnings warnings={question.warnings} />
            {question.refusal ? (
              <Notice tone="info">{question.refusal}</Notice>
            ) : (
              button('answer', 'Decrypt share', !endorsesFirst || question.repeat)
            )}
          </>
        )}
        {task.busy && !made.answer && <Working fraction={fraction}>Working…</Working>}
        <Problem>{task.problem}</Problem>
      </Card>
    </>
  );
}

function Asked({ question }: { question: TallyQuestion }): ReactNode {
  const { tally, holder, code, names, reveals } = question;
  const { definition, key } = tally;
  return (
    <Card title="What is being asked">
      <p>
        As <strong>{key.holders[holder - 1]}</strong>, you would help to reveal {reveals}, to
        whoever has {partsNeeded(key.threshold)}.
      </p>
      <Facts>
        <Fact name="Title">
          <strong>{definition.title}</strong>
        </Fact>
        <Fact name="Entries">
          {names.length.toLocaleString('en')}
          {tally.invited > 0 && ` of ${tally.invited.toLocaleString('en')} invited`}; the minimum is{' '}
          {definition.minimum}
        </Fact>
        <Fact name="Who entered">
          <div className="stack">
            <Names names={names} />
          </div>
        </Fact>
        <CodeFact name="Tally code">{tally.code}</CodeFact>
        <CodeFact name="Request code">{code}</CodeFact>
      </Facts>
      <Notice tone="good">
        This browser has checked all {entryCount(names.length)} and added them up itself. It cannot
        tell whether the people are real, so look over the names.
      </Notice>
    </Card>
  );
}
