import type { ReactNode } from 'react';
import { plural } from '../../codec/text.ts';
import type { Answers, Doubts } from '../../sheets/table.ts';
import { Action, Button } from '../parts/button.tsx';
import { Notice } from '../parts/notice.tsx';
import { LongList } from './lists.tsx';

/** With more rows in doubt than this, one button can count all that are shown. */
const FEW_ROWS = 5;

interface AskProps {
  text: string;
  choices: readonly (readonly [label: string, choose: () => void])[];
}

/** The second click of a double click would land on the next question, which moves up. */
export function Ask({ text, choices }: AskProps): ReactNode {
  return (
    <fieldset className="stack">
      <legend>{text}</legend>
      <div className="choices">
        {choices.map(([label, choose]) => (
          <Button key={label} onClick={({ detail }) => detail < 2 && choose()}>
            {label}
          </Button>
        ))}
      </div>
    </fieldset>
  );
}

interface TableDoubtsProps {
  doubts: Doubts;
  isFile: boolean;
  worded(text: string): string;
  answers: Answers;
  onAnswers(answers: Answers): void;
}

/** What is wrong with a table, and a question for each thing in doubt. */
export function TableDoubts(props: TableDoubtsProps): ReactNode {
  const { doubts, isFile, worded, answers, onAnswers } = props;
  const { problems, problemCount, questions, rowQuestions, rowQuestionCount } = doubts;
  const decide = (list: 'skipRows' | 'keepRows', rows: readonly number[]) => () =>
    onAnswers({ ...answers, [list]: [...(answers[list] ?? []), ...rows] });
  const shown = rowQuestions.map(({ row }) => row);
  return (
    <>
      {problemCount > 0 && (
        <Notice tone="bad" stacked>
          <strong>
            {plural(problemCount, 'cell')} to look at
            {isFile && '. Mend the spreadsheet and load it again'}
            {questions.length > 0 && ', or answer below'}.
          </strong>
          <LongList items={problems} className="points" first={20}>
            {({ text }) => worded(text)}
          </LongList>
        </Notice>
      )}
      {questions.map(({ topic, text, choices }) => (
        <Ask
          key={topic}
          text={worded(text)}
          choices={choices.map(({ answer, label }) => [
            label,
            () => onAnswers({ ...answers, [topic]: answer }),
          ])}
        />
      ))}
      {rowQuestions.map(({ row, text }) => (
        <Ask
          key={row}
          text={worded(text)}
          choices={[
            ['Leave it out', decide('skipRows', [row])],
            ['Count it', decide('keepRows', [row])],
          ]}
        />
      ))}
      {shown.length > FEW_ROWS && (
        <Ask
          text={`These are ${rowQuestionCount > shown.length ? `the first ${shown.length} of` : 'all'} ${plural(rowQuestionCount, 'row')} in doubt.`}
          choices={[
            [`Leave out these ${shown.length}`, decide('skipRows', shown)],
            [`Count these ${shown.length}`, decide('keepRows', shown)],
          ]}
        />
      )}
    </>
  );
}

/** Shown once any question has been answered. */
export function TakeBackAnswers({
  answers,
  onClick,
}: {
  answers: object;
  onClick(): void;
}): ReactNode {
  return (
    Object.keys(answers).length > 0 && (
      <Action kind="small" onClick={onClick}>
        Take back my answers
      </Action>
    )
  );
}
