import { type ReactNode, useState } from 'react';
import { listed } from '../../codec/text.ts';
import { inTallyService } from '../../platform/browser/page.ts';
import type { Entered } from '../../services/tally/contribute.ts';
import type { TableFigures as Read } from '../../sheets/table.ts';
import type { Contribution } from '../../tally/contribution.ts';
import { MAX_LABEL_LENGTH } from '../../tally/definition.ts';
import type { EntryFacts, TallyFacts } from '../../tally/facts.ts';
import { useTask, useTaskResult } from '../hooks/use-task.ts';
import { Action } from '../parts/button.tsx';
import { ReadableCode } from '../parts/facts.tsx';
import { FormField, TaskForm } from '../parts/fields.tsx';
import { FileDrop } from '../parts/file-drop.tsx';
import { Notice, Problem } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import { type Route, useLeaveQuestion } from '../router.ts';
import { Ballot } from './ballot.tsx';
import { EntryMade } from './entry-made.tsx';
import { textIn } from './fields.tsx';
import { FiguresStep, Preview } from './figures.tsx';
import { useHanded } from './hand-over.tsx';
import { Warnings } from './lists.tsx';
import { ProgressBar, useProgress } from './progress.tsx';
import { TallySummary } from './summary.tsx';

export default function ContributePage({ route }: { route: Route }): ReactNode {
  const link = route.fragment.startsWith('#/tally/') ? route.fragment : undefined;
  const [file, setFile] = useState(useHanded()?.file);
  const source = link ?? file;
  const { value, problem } = useTaskResult(() => {
    if (!source) return undefined;
    return inTallyService(async (tallies) => {
      const tally = await tallies.open(source);
      return { tally, earlier: await tallies.madeHere(tally.id) };
    });
  }, [source]);
  if (source && value) return <Contribute source={source} {...value} />;
  if (link && !problem) return <Page title="Opening…" />;
  return (
    <Page title={link ? 'This link does not open' : 'Take part in a poll or sum'}>
      {!link && <FileDrop label="Load the tally's file" onFiles={([next]) => setFile(next)} />}
      <Problem>{problem}</Problem>
    </Page>
  );
}

interface ContributeProps {
  source: File | string;
  tally: TallyFacts;
  /** Entries that were made in this browser before. */
  earlier: readonly EntryFacts[];
}

function Contribute({ source, tally, earlier }: ContributeProps): ReactNode {
  const { definition, me, invited } = tally;
  const mine = earlier.findLast(({ name }) => me === undefined || name === me);
  // Never filled in from before: on a shared device, one person would replace another by accident.
  const [name, setName] = useState('');
  const [choices, setChoices] = useState<readonly number[]>();
  const [figures, setFigures] = useState<Read>();
  const [entered, setEntered] = useState<Entered>();
  const [fraction, report] = useProgress();
  const task = useTask();
  useLeaveQuestion(task.busy ? 'Your entry has not been sent yet. Leave anyway?' : undefined);

  const isPoll = definition.kind === 'poll';
  const noun = isPoll ? 'vote' : 'entry';
  const contribution: Contribution | undefined = choices
    ? { choices }
    : figures && { subtotals: figures.subtotals };
  const enter = async (given: Contribution): Promise<void> => {
    const made = await inTallyService((tallies) =>
      tallies.enter(source, me ?? textIn(name), given, report),
    );
    setChoices(undefined);
    setFigures(undefined);
    setEntered(made);
  };

  if (entered) {
    const before = earlier.findLast(({ author }) => author === entered.entry.author);
    return (
      <EntryMade source={source} tally={tally} entered={entered} earlier={before} noun={noun} />
    );
  }
  if (invited > 0 && !me) {
    return (
      <Page title={definition.title}>
        <Problem>This tally is by invitation, so enter with your personal link.</Problem>
      </Page>
    );
  }
  return (
    <Page
      title={definition.title}
      lead={`${me ? `This link is for ${me} alone. ` : ''}Your ${isPoll ? 'vote is' : 'figures are'} locked on this device before anything is sent, and the organiser cannot read ${isPoll ? 'it' : 'them'}.`}
    >
      {mine && (
        <Notice tone="info">
          <bdi>{mine.name}</bdi> has made an entry in this browser already, with the receipt{' '}
          <ReadableCode label="earlier receipt">{mine.receipt}</ReadableCode>. A new one
          {!me && ' under that name'} replaces it.
        </Notice>
      )}
      <Card step={1} title={isPoll ? 'Before you vote' : 'Before you enter'}>
        <TallySummary tally={tally} besideForm />
        <Warnings warnings={tally.warnings} />
      </Card>
      <fieldset disabled={task.busy}>
        <Card
          step={2}
          done={contribution !== undefined}
          title={isPoll ? 'Your vote' : 'Your figures'}
        >
          {isPoll ? (
            <Ballot poll={definition} choices={choices} onChange={setChoices} />
          ) : (
            <FiguresStep sum={definition} onFigures={setFigures} />
          )}
        </Card>
      </fieldset>
      <Card step={3} title="Check and send">
        {!contribution && (
          <p className="hint">
            {isPoll
              ? 'Choose above first.'
              : 'Once your figures are checked above, they will show here.'}
          </p>
        )}
        {isPoll && choices && (
          <p>
            {choices.length === 0 ? 'You abstain' : 'You vote for '}
            <strong>{listed(definition.options.filter((_, i) => choices.includes(i)))}</strong>.
          </p>
        )}
        {!isPoll && figures && <Preview sum={definition} figures={figures} />}
        <TaskForm onSubmit={() => contribution && task.run(() => enter(contribution))}>
          {!me && (
            <FormField
              label="Your name"
              hint="Others see that you took part, but not what you entered."
            >
              {(ties) => (
                <input
                  {...ties}
                  required
                  maxLength={MAX_LABEL_LENGTH}
                  autoComplete="name"
                  value={name}
                  onChange={({ target }) => setName(target.value)}
                />
              )}
            </FormField>
          )}
          <Action type="submit" kind="primary" disabled={!contribution || task.busy}>
            Send my {noun}
          </Action>
        </TaskForm>
        {task.busy && (
          <ProgressBar
            fraction={fraction}
          >{`Locking your ${noun} and proving that it is valid…`}</ProgressBar>
        )}
        <Problem>{task.problem}</Problem>
      </Card>
    </Page>
  );
}
