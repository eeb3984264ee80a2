import type { Row } from '../../tally/contribution.ts';
import type { Column } from '../../tally/definition.ts';

export type { Column, Row };

/** What a table must hold. */
export interface Layout {
  readonly columns: readonly Column[];
  /** If there are any, each row names one of them, in a column headed "Group". */
  readonly groups?: readonly string[] | undefined;
  readonly maxRows: number;
}

/** What the reader never decides by itself, with the answers that it takes. */
export const CHOICES = {
  decimal: ['point', 'comma'],
  blanks: ['zero', 'skip'],
  totals: ['skip', 'keep'],
  hidden: ['skip', 'keep'],
  percent: ['points', 'fraction'],
  precision: ['round'],
} as const;

export type Answers = {
  readonly [Topic in keyof typeof CHOICES]?: (typeof CHOICES)[Topic][number] | undefined;
} & {
  /** The name of one of a workbook's sheets. */
  readonly sheet?: string | undefined;
};

export interface Question {
  readonly topic: keyof Answers;
  readonly text: string;
  readonly choices: readonly { readonly answer: string; readonly label: string }[];
}

export interface Problem {
  /** As a spreadsheet names the cell, such as "B3". */
  readonly address: string;
  /** A whole sentence that starts with the address, and is safe to print. */
  readonly text: string;
}

/** A table gives rows only once nothing in it is wrong or in doubt. */
export type Reading =
  | {
      readonly ok: true;
      readonly rows: readonly Row[];
      /** What was left out or changed, to show beside the preview. */
      readonly notes: readonly string[];
    }
  | {
      readonly ok: false;
      readonly problems: readonly Problem[];
      /** An answer may clear some of the problems. */
      readonly questions: readonly Question[];
    };

export const GROUP_HEADER = 'Group';

export const MAX_SHEET_BYTES = 32 * 2 ** 20;

/** A cell to export: text, which stays text whatever it looks like, or an exact decimal number. */
export type OutputCell = string | { readonly decimal: string };
