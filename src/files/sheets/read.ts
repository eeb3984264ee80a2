import { KeymootError } from '../../codec/error.ts';
import { toPlainText } from '../../codec/text.ts';
import { decodeText, readDelimited } from './delimited.ts';
import { Findings, someOf } from './findings.ts';
import { type Grid, quoted } from './grid.ts';
import { findHeader, noHeader } from './headers.ts';
import { readRows } from './rows.ts';
import {
  type Answers,
  type Layout,
  MAX_SHEET_BYTES,
  type Question,
  type Reading,
} from './table.ts';
import { readWorkbook, type Sheet } from './workbook.ts';

const ZIP = [0x50, 0x4b, 0x03, 0x04];
/** The container of .xls files, and of workbooks that have a password. */
const COMPOUND_FILE = [0xd0, 0xcf, 0x11, 0xe0];

function startsWith(bytes: Uint8Array, signature: readonly number[]): boolean {
  return signature.every((byte, i) => bytes[i] === byte);
}

function chooseSheet(sheets: Sheet[], layout: Layout, findings: Findings): Sheet | Question {
  const { sheet: wanted } = findings.answers;
  if (wanted !== undefined) {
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

function gridOf(source: Uint8Array | string, layout: Layout, findings: Findings): Grid | Question {
  if (source.length > MAX_SHEET_BYTES) {
    throw new KeymootError(`The table is larger than ${MAX_SHEET_BYTES / 2 ** 20} MB.`);
  }
  if (typeof source === 'string') return readDelimited(source, layout);
  if (startsWith(source, COMPOUND_FILE)) {
    throw new KeymootError(
      'This is an old .xls workbook, or one with a password. Save it as xlsx or CSV, with no password.',
    );
  }
  if (!startsWith(source, ZIP)) return readDelimited(decodeText(source, layout), layout);
  const sheets = readWorkbook(source);
  const chosen = chooseSheet(sheets, layout, findings);
  if ('name' in chosen && sheets.length > 1) findings.note('Sheet read', quoted(chosen.name));
  return chosen;
}

/**
 * Reads a CSV, TSV or xlsx file's bytes, or pasted cells, into exact figures. Whatever is wrong or
 * in doubt in a cell comes back by its address. A file that is no table at all is refused.
 */
export function readTable(
  source: Uint8Array | string,
  layout: Layout,
  answers: Answers = {},
): Reading {
  const findings = new Findings(answers);
  const grid = gridOf(source, layout, findings);
  if ('topic' in grid) return { ok: false, problems: [], questions: [grid] };
  const header = findHeader(grid, layout);
  if (!header) throw noHeader([grid], layout);
  const rows = readRows(grid, header, layout, findings);
  const { problems, questions, notes } = findings;
  if (problems.length > 0 || questions.length > 0) return { ok: false, problems, questions };
  if (rows.length === 0) throw new KeymootError('The table has no figures under its headers.');
  return { ok: true, rows, notes };
}
