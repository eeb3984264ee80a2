import { KeymootError } from '../codec/error.ts';
import { toPlainText } from '../codec/text.ts';
import { Findings, someOf } from './findings.ts';
import { quoted, type Sheet } from './grid.ts';
import { findHeader, headersIn, noHeader } from './headers.ts';
import { sheetsOf } from './open.ts';
import { RowReader } from './rows.ts';
import type { Answers, Layout, TableQuestion, TableReading } from './table.ts';

function chooseSheet(sheets: Sheet[], layout: Layout, answers: Answers): Sheet | TableQuestion {
  const { sheet: wanted } = answers;
  if (wanted !== undefined && sheets[0]?.name !== '') {
    const named = sheets.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
    if (named) return named;
    const names = someOf(sheets.map(({ name }) => quoted(name)));
    throw new KeymootError(`The workbook has no sheet ${quoted(wanted)}, only ${names}.`);
  }
  const fitting = sheets.filter((sheet) => findHeader(sheet, layout));
  const [first] = fitting;
  if (!first) throw noHeader(sheets, layout);
  if (fitting.length === 1 && !first.hidden) return first;
  return {
    topic: 'sheet',
    text: 'Which sheet of the workbook holds the figures to enter?',
    choices: fitting.map(({ name, hidden }) => ({
      answer: toPlainText(name),
      label: `${quoted(name)}${hidden ? ', which is hidden' : ''}`,
    })),
  };
}

/**
 * Reads a file's bytes, or pasted cells, into exact figures. Whatever is wrong or in doubt comes
 * back by its address. A file that is no table at all is refused.
 */
export async function readTable(
  source: Uint8Array | string,
  layout: Layout,
  answers: Answers = {},
): Promise<TableReading> {
  const sheets = await sheetsOf(source, (line) => headersIn(line, layout));
  const sheet = chooseSheet(sheets, layout, answers);
  if ('topic' in sheet) {
    const none = { problems: [], problemCount: 0, rowQuestions: [], rowQuestionCount: 0 };
    return { ok: false, ...none, questions: [sheet] };
  }
  const findings = new Findings(answers);
  if (sheets.length > 1) findings.note('Sheet read', quoted(sheet.name));
  const header = findHeader(sheet, layout);
  if (!header) throw noHeader([sheet], layout);
  const figures = new RowReader(sheet, header, layout, findings).read();
  const { doubts, leftOut, notes } = findings;
  if (doubts) return doubts;
  if (figures.firstRows.length === 0) {
    throw new KeymootError('The table has no figures under its headers.');
  }
  return { ok: true, ...figures, leftOut, notes };
}
