import { KeymootError } from '../codec/error.ts';
import { type Archive, damaged, hasPassword } from './archive.ts';
import { MAX_CELLS, MAX_SHEETS, type Span, tooManyCells, tooManySheets } from './grid.ts';
import { type Look, MAX_SHEET_COLUMNS } from './stored.ts';
import { type Attributes, walk } from './xml.ts';

// SheetJS reads an ods file's cells. It sets no limit on repeats, and passes over what is hidden
// and what kind of number a cell holds, so those are taken from the file first.

export interface SheetSurvey {
  readonly hidden: boolean;
  /** Counted from 1. Rows with nothing in them are absent. */
  readonly rows: Map<number, RowSurvey>;
  readonly hiddenColumns: Span[];
}

interface RowSurvey {
  readonly hidden: boolean;
  readonly looks: Map<number, Look>;
}

export interface OdsSurvey {
  readonly sheets: readonly SheetSurvey[];
  readonly manual: boolean;
  /** The part that was surveyed, unpacked and checked. */
  readonly content: readonly Uint8Array[];
}

const MAX_ROWS = 2 ** 24;
const MAX_SPACES = 2 ** 25;
const KINDS: Readonly<Record<string, Look['kind']>> = {
  percentage: 'percent',
  date: 'date',
  time: 'date',
};

function repeats(attribute = '1'): number {
  if (!/^[1-9]\d{0,8}$/.test(attribute)) throw damaged();
  return Number(attribute);
}

/** Attributes by their names without prefixes, which is how SheetJS finds them. */
function unprefixed(attributes: Attributes): Attributes {
  const named = Object.entries(attributes).filter(([name]) => !name.startsWith('calcext:'));
  return Object.fromEntries(named.map(([name, value]) => [name.replace(/^.*:/, ''), value]));
}

function has(
  archive: Archive,
  part: string,
  test: (name: string, attributes: Attributes, text: string) => boolean,
): boolean {
  let [found, opened]: [boolean, Attributes] = [false, {}];
  if (!archive.has(part)) return false;
  walk(archive, part, {
    open(_, attributes) {
      opened = attributes;
    },
    close(name, text) {
      found ||= test(name, opened, text);
    },
  });
  return found;
}

export function surveyOds(archive: Archive): OdsSurvey {
  if (has(archive, 'META-INF/manifest.xml', (name) => name === 'encryption-data')) {
    throw hasPassword();
  }
  const manual = has(
    archive,
    'settings.xml',
    (_, attributes, text) => attributes['config:name'] === 'AutoCalculate' && text === 'false',
  );
  const sheets: SheetSurvey[] = [];
  const content: Uint8Array[] = [];
  const unseenStyles = new Set<string | undefined>();
  let style: string | undefined;
  let row: RowSurvey = { hidden: false, looks: new Map() };
  let [number, height, column, cells, spaces] = [1, 0, 0, 0, 0];
  let cell = { width: 0, isFilled: false };
  let isFilled = false;

  const open = (name: string, given: Attributes, parent: string | undefined): void => {
    if (parent === 'body' && name !== 'spreadsheet') {
      throw new KeymootError('This is a document, not a workbook. Save the table as ods or CSV.');
    }
    // A run of spaces is stored as its length.
    if (name === 's') spaces += Math.abs(Number(unprefixed(given).c ?? 1));
    if (!(spaces <= MAX_SPACES)) throw damaged();
    if (parent === 'table-cell') cell.isFilled = true;
    if (!/^(?:style$|table|covered)/.test(name)) return;
    const attributes = unprefixed(given);
    const isHidden =
      (attributes.visibility ?? 'visible') !== 'visible' ||
      unseenStyles.has(attributes['style-name'] ?? '');
    const width = repeats(attributes['number-columns-repeated']);
    const size = attributes['row-height'] ?? attributes['column-width'] ?? '';
    if (name === 'style') style = attributes.name;
    else if (attributes.display === 'false' && name === 'table-properties') unseenStyles.add(style);
    else if (/^0(?:\.0\d*(?:cm|in)|\.00\d*\D+|(?:\.0*)?[a-z]+)$/.test(size))
      unseenStyles.add(style);
    else if (name === 'table') {
      const sheet = { hidden: isHidden, rows: new Map(), hiddenColumns: [] };
      if (sheets.push(sheet) > MAX_SHEETS) throw tooManySheets();
      [number, height, column] = [1, 0, 0];
    } else if (name === 'table-column') {
      if (isHidden) sheets.at(-1)?.hiddenColumns.push([column, column + width - 1]);
      column += width;
    } else if (name === 'table-row') {
      [number, height, column] = [number + height, repeats(attributes['number-rows-repeated']), 0];
      [row, isFilled] = [{ hidden: isHidden, looks: new Map() }, false];
    } else if (name.endsWith('table-cell')) {
      const { 'value-type': type, currency, formula } = attributes;
      cell = { width, isFilled: type !== undefined || formula !== undefined };
      const kind = KINDS[type ?? ''] ?? 'plain';
      if (kind === 'plain' && type !== 'currency') return;
      for (let i = 0; i < Math.min(width, MAX_SHEET_COLUMNS); i++) {
        row.looks.set(column + i, { kind, currency });
      }
    }
  };

  const close = (name: string): void => {
    if (name.endsWith('table-cell')) {
      column += cell.width;
      if (!cell.isFilled) return;
      isFilled = true;
      cells += cell.width * height;
      if (cells > MAX_CELLS) throw tooManyCells();
      if (column > MAX_SHEET_COLUMNS || number > MAX_ROWS) throw damaged();
    } else if (name === 'table-row' && isFilled) {
      for (let i = 0; i < height; i++) sheets.at(-1)?.rows.set(number + i, row);
    }
  };

  walk(archive, 'content.xml', { bytes: (piece) => content.push(piece), open, close });
  return { sheets, manual, content };
}
