import { type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { traitsOf } from '../../keys/purposes.ts';
import { inOrganiserService } from '../../platform/browser/page.ts';
import type { TallySpec } from '../../services/tally/define.ts';
import { MAX_COLUMNS, MAX_OPTIONS, MIN_ENTRIES } from '../../tally/definition.ts';
import { useBench } from '../bench.ts';
import { useTask } from '../hooks/use-task.ts';
import { Action, Button } from '../parts/button.tsx';
import { Choice, FormField, TaskForm } from '../parts/fields.tsx';
import { Busy, Notice, Problem } from '../parts/notice.tsx';
import { Card, Page } from '../parts/page.tsx';
import { go } from '../router.ts';
import { KeyStep } from '../use/file-slot.tsx';
import { CountField, countIn, ListField, listIn, textIn } from './fields.tsx';
import { InviteesField, inviteesOf, NO_LIST } from './invitees.tsx';

type Kind = TallySpec['kind'];

const AUDIENCES = ['invited', 'anyone'] as const;
const AUDIENCE_NAMES = { invited: 'Only people I list', anyone: 'Anyone with the link' };
const USUAL_MAX_ROWS = 10_000;
const MINIMUM = 'Fewest entries';
const PICKS = 'Picks for each voter';
const ROWS = 'Most rows in one entry';

function specIn(form: FormData, kind: Kind): TallySpec {
  const rules = {
    title: textIn(form.get('title')),
    minimum: countIn(form, MINIMUM),
    strict: form.has('strict'),
  };
  if (kind === 'poll') {
    return { ...rules, kind, options: listIn(form, 'options'), picks: countIn(form, PICKS) };
  }
  const [lows, highs] = [form.getAll('low'), form.getAll('high')];
  const columns = form
    .getAll('column')
    .map((name, i) => ({ name: textIn(name), low: textIn(lows[i]), high: textIn(highs[i]) }));
  return { ...rules, kind, columns, groups: listIn(form, 'groups'), maxRows: countIn(form, ROWS) };
}

export function Define({ kind }: { kind: Kind }): ReactNode {
  const bench = useBench();
  const key = bench.key?.facts.kind === 'public-key' ? bench.key : undefined;
  const isGeneral = !!key?.facts.key && traitsOf(key.facts.key).decrypts !== 'tallies';
  const [audience, setAudience] = useState<(typeof AUDIENCES)[number]>('invited');
  const [list, setList] = useState(NO_LIST);
  const task = useTask();
  const create = async (form: FormData): Promise<void> => {
    if (!key) return;
    const who = audience === 'anyone' ? { open: true } : { invitees: await inviteesOf(list) };
    const spec = { ...specIn(form, kind), ...who };
    const id = await inOrganiserService((organiser) => organiser.define(key.file, spec));
    go(`tallies/${id}`);
  };
  return (
    <Page
      title={`Start a ${kind}`}
      lead={
        kind === 'poll'
          ? 'People vote in secret, and only the count is revealed.'
          : 'People give figures in secret, and only the totals are revealed.'
      }
    >
      <KeyStep loaded={key} />
      {isGeneral && (
        <Notice tone="bad">
          This key cannot run a {kind}. It is for any numbers, so its holders could be tricked into
          opening one person's entry. <a href="#/new/tallies">Create a key for polls and sums</a>,
          or <a href="#/rehearse">try one alone</a>.
        </Notice>
      )}
      {!key && (
        <p className="hint">
          The key's holders are the ones who will reveal the result. If you have no key yet,{' '}
          <a href="#/new/tallies">create one</a> or <a href="#/rehearse">try one alone</a>.
        </p>
      )}
      <TaskForm className="stack loose" onSubmit={(form) => task.run(() => create(form))}>
        <Card step={2} title="What you ask">
          <FormField label={kind === 'poll' ? 'Question' : 'Title'}>
            {(ties) => <input {...ties} name="title" required autoComplete="off" />}
          </FormField>
          {kind === 'poll' ? <PollFields /> : <SumFields />}
        </Card>
        <Card step={3} title="Who takes part">
          <Choice
            label="Who may enter?"
            options={AUDIENCES}
            names={AUDIENCE_NAMES}
            value={audience}
            onChange={setAudience}
          />
          {audience === 'invited' ? (
            <InviteesField list={list} onChange={setList} />
          ) : (
            <Notice tone="warning">
              Anyone who gets hold of the link can enter, under any name and under as many names as
              they like. That can sway the result, or single out one real entry.
            </Notice>
          )}
          <CountField
            label={MINIMUM}
            hint="If fewer people take part, nothing is revealed. The higher it is, the less a result says about any one person."
            first={MIN_ENTRIES}
          />
          <label className="tick">
            <input type="checkbox" name="strict" />
            <span>
              Strict: never go without a holder's endorsement
              <span className="hint">
                Otherwise holders may name one who has lost their share, and go on. With a 2-of-3
                key, a strict tally needs all three.
              </span>
            </span>
          </label>
        </Card>
        <Problem>{task.problem}</Problem>
        <div className="actions">
          <Button type="submit" kind="primary" disabled={!key || isGeneral || task.busy}>
            Create the {kind}
          </Button>
          {task.busy ? (
            <Busy>Working…</Busy>
          ) : (
            <span className="hint">
              {key && !isGeneral
                ? 'None of this can be changed afterwards.'
                : 'Load a public key for polls and sums first.'}
            </span>
          )}
        </div>
      </TaskForm>
    </Page>
  );
}

function PollFields(): ReactNode {
  return (
    <>
      <ListField
        label="Options"
        name="options"
        required
        hint={`One on each line, up to ${MAX_OPTIONS}. A voter can always abstain.`}
      />
      <CountField label={PICKS} hint="A voter may pick up to this many options." first={1} />
    </>
  );
}

function SumFields(): ReactNode {
  const [columns, setColumns] = useState([0]);
  const list = useRef<HTMLDivElement>(null);
  const show = (next: number[], focused: number): void => {
    flushSync(() => setColumns(next));
    const names = list.current?.querySelectorAll<HTMLElement>('[name=column]');
    names?.[Math.min(focused, next.length - 1)]?.focus();
  };
  const input = (label: string, name: string, placeholder: string): ReactNode => (
    <FormField label={label}>
      {(ties) => (
        <input {...ties} name={name} placeholder={placeholder} required autoComplete="off" />
      )}
    </FormField>
  );
  return (
    <>
      <div className="stack" ref={list}>
        {columns.map((id, place) => (
          <fieldset key={id} className="field-row" aria-label={`Column ${place + 1}`}>
            {input('Column name', 'column', 'such as Pay')}
            {input('Lowest', 'low', '0.00')}
            {input('Highest', 'high', '500000.00')}
            {columns.length > 1 && (
              <Button onClick={() => show(columns.toSpliced(place, 1), place)}>Remove</Button>
            )}
          </fieldset>
        ))}
        <p className="hint">
          A column is one figure that you ask for. The lowest and highest hold for each row, such as
          one employee. Write them with the decimal places that figures may have: 0.00 allows cents,
          and 0 only whole numbers.
        </p>
        <Action
          kind="small"
          disabled={columns.length >= MAX_COLUMNS}
          onClick={() => show([...columns, Math.max(...columns) + 1], columns.length)}
        >
          Add a column
        </Action>
      </div>
      <CountField
        label={ROWS}
        hint="An entry is all that one person sends. Choose 1 if they give a single figure for each column, and not a spreadsheet."
        first={USUAL_MAX_ROWS}
      />
      <ListField
        label="Groups (optional)"
        name="groups"
        hint="One on each line, such as regions. Each gets its own totals, unless too few entries have rows in it."
      />
    </>
  );
}
