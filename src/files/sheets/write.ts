import { strToU8, zipSync } from 'fflate';
import Papa from 'papaparse';
import { toPlainText } from '../../codec/text.ts';
import { columnLetters } from './grid.ts';
import { hasGroups } from './headers.ts';
import { GROUP_HEADER, type Layout, type OutputCell } from './table.ts';

type Table = readonly (readonly OutputCell[])[];

/** A spreadsheet would round a number with more digits, so that goes in as text. */
const MAX_EXACT_DIGITS = 15;
const MAX_COLUMN_WIDTH = 60;
const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MEDIA = 'application/vnd.openxmlformats';
/** Styles 0 and 1 are text and bold text. From there on they are numbers, by decimal places. */
const FIRST_NUMBER_STYLE = 2;
const FIRST_CUSTOM_FORMAT = 164;

/** The headers to fill in under, and a row to start each group. */
export function template(layout: Layout): OutputCell[][] {
  const names = layout.columns.map(({ name }) => name);
  if (!hasGroups(layout)) return [names];
  const starts = (layout.groups ?? []).map((group) => [group, ...names.map(() => '')]);
  return [[GROUP_HEADER, ...names], ...starts];
}

/**
 * A spreadsheet splits at the separator of its own locale, and then heeds no quotes that follow a
 * comma. So a cell may begin after any separator inside a text. `toPlainText` leaves no tabs.
 */
const FORMULA_START = /(?<=^|[,;|])(?=[\s"]*[=+\-@＝＋－＠])/g;

/** With the mark by which Excel knows UTF-8, and an apostrophe wherever a formula could start. */
export function toCsv(table: Table): string {
  const field = (cell: OutputCell): string =>
    typeof cell === 'string' ? toPlainText(cell).replace(FORMULA_START, "'") : cell.decimal;
  const quotes = (text: string): boolean => /[;|]/.test(text);
  const rows = table.map((row) => row.map(field));
  return `\ufeff${Papa.unparse(rows, { quotes })}\r\n`;
}

function escaped(text: string): string {
  return toPlainText(text)
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_')
    .replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function textOf(cell: OutputCell | undefined): string {
  return typeof cell === 'object' ? cell.decimal : (cell ?? '');
}

function cellXml(cell: OutputCell, column: number, row: number): string {
  const text = textOf(cell);
  if (text === '') return '';
  const address = `${columnLetters(column)}${row + 1}`;
  if (typeof cell === 'object' && text.replace(/\D/g, '').length <= MAX_EXACT_DIGITS) {
    const places = text.split('.')[1]?.length ?? 0;
    return `<c r="${address}" s="${FIRST_NUMBER_STYLE + places}"><v>${escaped(text)}</v></c>`;
  }
  return `<c r="${address}" s="${row === 0 ? 1 : 0}" t="inlineStr"><is><t xml:space="preserve">${escaped(text)}</t></is></c>`;
}

function sheetXml(table: Table): string {
  const columns = (table[0] ?? []).map((_, i) => {
    const longest = table.reduce((most, row) => Math.max(most, textOf(row[i]).length), 8);
    const width = Math.min(MAX_COLUMN_WIDTH, longest + 4);
    return `<col min="${i + 1}" max="${i + 1}" width="${width}" customWidth="1"/>`;
  });
  const rows = table.map(
    (cells, row) =>
      `<row r="${row + 1}">${cells.map((cell, i) => cellXml(cell, i, row)).join('')}</row>`,
  );
  return `<worksheet xmlns="${MAIN}"><cols>${columns.join('')}</cols><sheetData>${rows.join('')}</sheetData></worksheet>`;
}

function stylesXml(): string {
  const codes = Array.from(
    { length: MAX_EXACT_DIGITS },
    (_, places) => `#,##${(0).toFixed(places)}`,
  );
  const formats = codes.map(
    (code, i) => `<numFmt numFmtId="${FIRST_CUSTOM_FORMAT + i}" formatCode="${code}"/>`,
  );
  const style = (format: number, font: number): string =>
    `<xf numFmtId="${format}" fontId="${font}" fillId="0" borderId="0" applyNumberFormat="1" applyFont="1"/>`;
  const font = (extra: string): string =>
    `<font>${extra}<sz val="11"/><name val="Calibri"/></font>`;
  const fill = (pattern: string): string => `<fill><patternFill patternType="${pattern}"/></fill>`;
  const numbers = codes.map((_, i) => style(FIRST_CUSTOM_FORMAT + i, 0));
  return [
    `<styleSheet xmlns="${MAIN}"><numFmts>${formats.join('')}</numFmts>`,
    `<fonts>${font('')}${font('<b/>')}</fonts><fills>${fill('none')}${fill('gray125')}</fills>`,
    `<borders><border/></borders><cellStyleXfs>${style(0, 0)}</cellStyleXfs>`,
    `<cellXfs>${style(0, 0)}${style(0, 1)}${numbers.join('')}</cellXfs>`,
    '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
  ].join('');
}

function relationsXml(targets: Readonly<Record<string, string>>): string {
  const relations = Object.entries(targets).map(
    ([type, target]) =>
      `<Relationship Id="${type}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${relations.join('')}</Relationships>`;
}

/** A workbook of one sheet, whose first row is its header. Text is stored as text, never as a formula. */
export function toXlsx(table: Table): Uint8Array<ArrayBuffer> {
  const override = (part: string, type: string): string =>
    `<Override PartName="/xl/${part}.xml" ContentType="${MEDIA}-officedocument.spreadsheetml.${type}+xml"/>`;
  const parts = {
    '[Content_Types].xml': [
      `<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
      `<Default Extension="rels" ContentType="${MEDIA}-package.relationships+xml"/>`,
      override('workbook', 'sheet.main'),
      override('worksheets/sheet1', 'worksheet'),
      override('styles', 'styles'),
      '</Types>',
    ].join(''),
    '_rels/.rels': relationsXml({ officeDocument: 'xl/workbook.xml' }),
    'xl/workbook.xml': `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}"><sheets><sheet name="Sheet1" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationsXml({
      worksheet: 'worksheets/sheet1.xml',
      styles: 'styles.xml',
    }),
    'xl/worksheets/sheet1.xml': sheetXml(table),
    'xl/styles.xml': stylesXml(),
  };
  const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
  const files = Object.entries(parts).map(([name, xml]) => [name, strToU8(declaration + xml)]);
  return new Uint8Array(zipSync(Object.fromEntries(files)));
}
