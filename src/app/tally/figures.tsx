import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { atClerk } from '../../../workers/browser/at-clerk.ts';
import { listed, plural } from '../../codec/text.ts';
import { headersOf } from '../../files/sheets/headers.ts';
import {
  type Answers,
  GROUP_HEADER,
  type OutputCell,
  type Reading,
  type Row,
} from '../../files/sheets/table.ts';
import { decimalText } from '../../tally/decimals.ts';
import type { Sum } from '../../tally/definition.ts';
import { useOutcome } from '../hooks/use-task.ts';
import { Choice, Field, Form } from '../parts/fields.tsx';
import { FileDrop } from '../parts/file-drop.tsx';
import { Busy, Notice, Problem } from '../parts/notice.tsx';
import { LongList } from './lists.tsx';
import { Table, TableDownloads } from './table.tsx';
import { asCells, blankRow, type Typed, TypedRows, withFieldNames } from './typed-rows.tsx';

const WAYS = ['file', 'paste', 'type'] as const;
const WAY_NAMES = { file: 'Load a spreadsheet', paste: 'Paste cells', type: 'Type them' };
const ROWS_PREVIEWED = 5;

interface FiguresProps {
  sum: Sum;
  /** Hears of rows only while they are free of problems. Must not change between renders. */
  onRows(rows: readonly Row[] | undefined): void;
}

/** Takes a sum's rows in any of three ways, and settles every doubt about them. */
export function Figures({ sum, onRows }: FiguresProps): ReactNode {
  const [way, setWay] = useState<(typeof WAYS)[number]>(sum.maxRows > 1 ? 'file' : 'type');
  const [typed, setTyped] = useState<Typed>([blankRow(sum)]);
  const [pasted, setPasted] = useState('');
  const [source, setSource] = useState<File | string>();
  const [answers, setAnswers] = useState<Answers>({});
  // Answers about one table must not carry over to the next.
  const read = (next: File | string | undefined): void => {
    setSource(next);
    setAnswers({});
  };
  const { value: reading, problem } = useOutcome(
    useMemo(() => {
      const given: Answers = way === 'type' ? { ...answers, totals: 'keep' } : answers;
      return source
        ? () => atClerk<Reading>((clerk) => clerk.readTable(source, sum, given))
        : undefined;
    }, [source, sum, answers, way]),
  );
  useEffect(() => onRows(reading?.ok ? reading.rows : undefined), [reading, onRows]);
  const worded = (text: string): string =>
    way === 'type' ? withFieldNames(sum, typed, text) : text;
  const headers = listed(headersOf(sum).map((name) => `“${name}”`));

  return (
    <>
      <Choice
        label="How will you give them?"
        options={WAYS}
        names={WAY_NAMES}
        value={way}
        onChange={(next) => {
          setWay(next);
          read(next === 'paste' ? pasted : undefined);
        }}
      />
      {way === 'file' && (
        <>
          <FileDrop
            label={
              source instanceof File
                ? `Load another in place of ${source.name}`
                : 'Load your spreadsheet'
            }
            hint={`Excel (xlsx), CSV or TSV, with the headers ${headers}. It stays on this computer.`}
            onFiles={([file]) => read(file)}
          />
          <div className="actions">
            <TableDownloads
              noun="Template"
              title={sum.title}
              rows={() => atClerk((clerk) => clerk.template(sum))}
            />
          </div>
        </>
      )}
      {way === 'paste' && (
        <Field label="Your cells" hint={`Copy them together with their headers: ${headers}.`}>
          {(ties) => (
            <textarea
              {...ties}
              wrap="off"
              spellCheck={false}
              autoComplete="off"
              value={pasted}
              onChange={({ target }) => {
                setPasted(target.value);
                read(target.value);
              }}
            />
          )}
        </Field>
      )}
      {way === 'type' && (
        <Form onSubmit={() => read(asCells(sum, typed))}>
          <TypedRows
            sum={sum}
            typed={typed}
            onChange={(next) => {
              setTyped(next);
              read(undefined);
            }}
          />
          <div className="actions">
            <button type="submit">Check my figures</button>
          </div>
        </Form>
      )}
      {source && !reading && !problem && <Busy>Reading…</Busy>}
      <Problem>{problem}</Problem>
      {reading?.ok === false && (
        <>
          {reading.problems.length > 0 && (
            <Notice tone="bad">
              <div className="stack">
                <strong>
                  {plural(reading.problems.length, 'cell')} to look at
                  {way === 'file' && '. Mend the spreadsheet and load it again'}
                  {reading.questions.length > 0 && ', or answer below'}.
                </strong>
                <LongList items={reading.problems} className="points" first={20}>
                  {({ text }) => worded(text)}
                </LongList>
              </div>
            </Notice>
          )}
          {reading.questions.map(({ topic, text, choices }) => (
            <fieldset key={topic} className="stack">
              <legend>{worded(text)}</legend>
              <div className="choices">
                {choices.map(({ answer, label }) => (
                  <button
                    key={answer}
                    type="button"
                    onClick={() => setAnswers({ ...answers, [topic]: answer })}
                  >
                    {label}
                  </button>
                ))}
              </div>
            </fieldset>
          ))}
        </>
      )}
      {reading?.ok && reading.notes.length > 0 && (
        <Notice tone="info">
          <LongList items={reading.notes} className="points" first={20}>
            {worded}
          </LongList>
        </Notice>
      )}
      {Object.keys(answers).length > 0 && (
        <div className="actions">
          <button type="button" className="small" onClick={() => setAnswers({})}>
            Take back my answers
          </button>
        </div>
      )}
    </>
  );
}

export function Preview({ sum, rows }: { sum: Sum; rows: readonly Row[] }): ReactNode {
  const { columns, groups } = sum;
  const names = columns.map(({ name }) => name);
  const figures = (values: readonly bigint[]): OutputCell[] =>
    columns.map(({ places }, i) => ({ decimal: decimalText(values[i] ?? 0n, places) }));
  const label = (text: string | undefined): string[] => (groups.length > 0 ? [text ?? ''] : []);
  const totals = (groups.length > 0 ? groups : ['']).map((name, group) => {
    const own = rows.filter((row) => row.group === group);
    const sums = columns.map((_, i) =>
      own.reduce((all, { values }) => all + (values[i] ?? 0n), 0n),
    );
    return [...label(name), { decimal: String(own.length) }, ...figures(sums)];
  });
  const shown = rows.slice(0, ROWS_PREVIEWED);
  return (
    <>
      {rows.length > 1 && (
        <Table
          caption={
            shown.length < rows.length
              ? `The first ${shown.length} of ${plural(rows.length, 'row')}, as read`
              : 'Your rows, as read'
          }
          rows={[
            [...label(GROUP_HEADER), ...names],
            ...shown.map(({ group, values }) => [...label(groups[group]), ...figures(values)]),
          ]}
        />
      )}
      <Table
        caption="Your totals, which are all that your entry holds"
        rows={[[...label(GROUP_HEADER), 'Rows', ...names], ...totals]}
      />
    </>
  );
}
