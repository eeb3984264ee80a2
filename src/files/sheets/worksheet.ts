import { type Archive, damaged } from './archive.ts';
import { type Cell, type Line, MAX_CELLS, quoted, textCell, tooManyCells } from './grid.ts';
import { type Attributes, isTrue, walk } from './xml.ts';

/** What a cell's format makes of its number. */
export type Look = 'plain' | 'percent' | 'date';

/** What a workbook's sheets have in common. */
export interface Shared {
  readonly strings: readonly string[];
  readonly looks: readonly Look[];
  /** Programs that cannot calculate save 0 for every formula, and ask Excel to put that right. */
  readonly uncalculated: boolean;
  cellsRead: number;
}

interface Stored {
  readonly attributes: Attributes;
  value: string;
  formula?: string;
}

/** Excel's own limit. */
const MAX_TEXT_LENGTH = 32_767;
const DATE: Cell = { kind: 'unusable', text: 'is a date or a time, not a figure' };
const NO_RESULT: Cell = {
  kind: 'unusable',
  text: 'is a formula with no saved result: open the workbook in a spreadsheet and save it again',
};

/** Such as SUM(B2:B9), but not SUM(B2:D2), which is part of its row. */
function sumsRows(formula: string): boolean {
  if (/^SUBTOTAL\(/i.test(formula)) return true;
  const range = /^(?:SUM|AVERAGE)\(\$?[A-Z]+\$?(\d+):\$?[A-Z]+\$?(\d+)\)$/i.exec(formula);
  return range !== null && range[1] !== range[2];
}

function stringCell(text: string | undefined): Cell | undefined {
  if (text === undefined || text.length > MAX_TEXT_LENGTH) throw damaged();
  return textCell(
    text.replace(/_x([\da-f]{4})_/gi, (_, code: string) =>
      String.fromCharCode(Number.parseInt(code, 16)),
    ),
  );
}

function cellOf({ attributes, value, formula }: Stored, shared: Shared): Cell | undefined {
  const { t: type = 'n', s: style = '0' } = attributes;
  if (type === 'str' || type === 'inlineStr') return stringCell(value);
  if (formula !== undefined && (value === '' || (shared.uncalculated && value === '0'))) {
    return NO_RESULT;
  }
  if (value === '') return undefined;
  if (type === 's') return stringCell(shared.strings[Number(value)]);
  if (type === 'b') return textCell(isTrue(value) ? 'TRUE' : 'FALSE');
  if (type === 'e') return { kind: 'unusable', text: `holds the error ${quoted(value)}` };
  const look = shared.looks[Number(style)];
  if (type === 'd' || look === 'date') return DATE;
  const summary = formula !== undefined && sumsRows(formula);
  return { kind: 'number', text: value.trim(), percent: look === 'percent', summary };
}

function columnOf(address: string): number {
  const letters = /^[A-Z]{1,3}(?=\d)/.exec(address)?.[0];
  if (!letters) throw damaged();
  return [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

export function readWorksheet(archive: Archive, part: string, shared: Shared): Line[] {
  const lines: Line[] = [];
  let line = { number: 0, hidden: false, cells: new Map<number, Cell>() };
  let column = -1;
  let stored: Stored = { attributes: {}, value: '' };
  walk(archive, part, {
    open(name, attributes, parent) {
      const { r: place } = attributes;
      if (name === 'row' && parent === 'sheetData') {
        const number = place === undefined ? line.number + 1 : Number(place);
        if (!Number.isSafeInteger(number) || number <= line.number) throw damaged();
        line = { number, hidden: isTrue(attributes.hidden), cells: new Map() };
        column = -1;
      } else if (name === 'c' && parent === 'row') {
        column = place === undefined ? column + 1 : columnOf(place);
        stored = { attributes, value: '' };
      }
    },
    close(name, text, parent) {
      if (name === 'v' && parent === 'c') stored.value = text;
      else if (name === 't' && parent !== 'rPh') stored.value += text;
      else if (name === 'f' && parent === 'c') stored.formula = text;
      else if (name === 'row' && parent === 'sheetData' && line.cells.size > 0) lines.push(line);
      else if (name === 'c' && parent === 'row') {
        const cell = cellOf(stored, shared);
        if (!cell) return;
        if (++shared.cellsRead > MAX_CELLS) throw tooManyCells();
        line.cells.set(column, cell);
      }
    },
  });
  return lines;
}
