import { readFileSync } from 'node:fs';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { doubtsIn, figuresIn, withParts } from '../testing/tables.ts';
import { readTable } from './read.ts';
import { lookOf } from './stored.ts';

const pay = { name: 'pay', low: -(10n ** 7n), high: 10n ** 7n, places: 2 };
const payOnly = { columns: [pay], maxRows: 1_000_000 };
const layout = { columns: [{ name: 'staff', low: 0n, high: 100n, places: 0 }, pay], maxRows: 9 };
const sample = (name) => readFileSync(`fixtures/sheets/${name}`);
const total = async (...given) => (await figuresIn(...given)).subtotals[0].totals.map(Number);
const problems = async (...given) => (await doubtsIn(...given)).problems.map(({ text }) => text);
const changed = (name, from, to) => withParts(sample(name), (text) => text.replace(from, to));

test.each(['inline-string.xlsx', 'libreoffice.ods', 'web-page.xls'])('%s is read', async (name) => {
  expect(await total(sample(`cases/${name}`), payOnly)).toEqual([3600]);
});

describe.each(['xlsx', 'xls', 'ods'])('in %s', (kind) => {
  const traps = sample(kind === 'xlsx' ? 'traps-openpyxl.xlsx' : `traps-libreoffice.${kind}`);

  test('formulas give their results, and one over its own column is asked about', async () => {
    const book = sample(`formulas-libreoffice.${kind}`);
    expect((await doubtsIn(book, layout)).rowQuestions).toMatchObject([{ row: 7 }, { row: 8 }]);
    expect(await total(book, layout, { keepRows: [7], skipRows: [8] })).toEqual([12, 112070]);
    const { rowQuestions, problems } = await doubtsIn(traps, payOnly, { sheet: 'Formula' });
    expect([...rowQuestions, ...problems][0].text).toMatch(/^(Row 4|B4) .* a formula/);
  });

  test('dates, errors, percentages and hidden rows are named', async () => {
    const doubts = await doubtsIn(sample(`odd-cells-libreoffice.${kind}`), layout);
    const addresses = doubts.problems.map(({ address }) => address);
    expect(addresses.sort()).toEqual(['A3', 'B2', 'B4', 'B5', 'B6']);
    expect(doubts.questions.map(({ topic }) => topic).sort()).toEqual(['hidden', 'percent']);
  });

  test('currencies that only the formats show are not added', async () => {
    expect(await problems(traps, payOnly, { sheet: 'Currencies' })).toEqual([
      'B3 is in the currency "£", but the column is in "€" further up.',
    ]);
  });

  test('a hidden column is refused, and a hidden sheet is marked', async () => {
    await expect(readTable(traps, payOnly, { sheet: 'Hidden column' })).rejects.toThrow(
      'Column B is headed "pay", but it is hidden',
    );
    const [{ choices }] = (await doubtsIn(traps, payOnly)).questions;
    expect(choices.filter(({ label }) => label.endsWith('is hidden'))).toMatchObject([
      { answer: 'Hidden sheet' },
    ]);
  });

  test('repeated rows and cells each count', async () => {
    const both = { ...payOnly, columns: [pay, { ...pay, name: 'tax' }] };
    expect(await total(traps, both)).toEqual([2100, 2100]);
  });
});

describe('an xlsx file', () => {
  const plain = 'cases/inline-string.xlsx';

  test('may name its parts as it likes', async () => {
    const parts = Object.entries(unzipSync(changed(plain, /xl\/workbook\.xml/g, 'xl/main.xml')));
    const renamed = parts.map(([name, bytes]) => [
      name.replace('workbook.xml', 'main.xml').replaceAll('/', '\\'),
      bytes,
    ]);
    expect(await total(zipSync(Object.fromEntries(renamed)), payOnly)).toEqual([3600]);
  });

  test.each([
    [67, 'percentage'],
    [68, 'percentage'],
    [71, 'date'],
    [81, 'date'],
  ])('in the built-in format %i holds a %s', async (id, what) => {
    const book = changed('cases/date-format-81.xlsx', /numFmtId="81"/g, `numFmtId="${id}"`);
    expect((await problems(book, payOnly))[0]).toContain(`is a ${what}`);
  });

  test('with two currencies is not added up', async () => {
    expect((await problems(sample('cases/two-currencies.xlsx'), payOnly))[0]).toMatch(
      /^B3 .*currency/,
    );
  });

  test('hides a row of no height, and a column of no width', async () => {
    const flat = changed(plain, '<row r="3"', '$& ht="0" customHeight="1"');
    expect((await doubtsIn(flat, payOnly)).questions).toMatchObject([{ topic: 'hidden' }]);
    const { leftOut } = await figuresIn(flat, payOnly, { hidden: 'skip' });
    expect(leftOut).toEqual(['Row 3 ("Owen", "20"): hidden.']);
    const thin = changed(plain, '<sheetData', '<cols><col min="2" max="2" width="0"/></cols>$&');
    await expect(readTable(thin, payOnly)).rejects.toThrow('it is hidden');
  });

  test('that cites one long string in every row is read', async () => {
    const rows = '<row><c t="s"><v>2</v></c><c><v>1</v></c></row>'.repeat(20_000);
    const book = withParts(sample('cases/formula-subtotal.xlsx'), (text) =>
      text.replace('Ada', `_x0041_${'a'.repeat(32_000)}`).replace(/<row r="2".*<\/row>/, rows),
    );
    expect(await total(book, payOnly)).toEqual([2_000_000]);
  });
});

test.each([
  ['formulas-libreoffice.xlsx', '<calcPr', '$& calcMode="manual"'],
  ['formulas-libreoffice.ods', /("AutoCalculate"[^>]*>)true/, '$1false'],
])('%s has no usable formulas under manual calculation', async (name, from, to) => {
  expect((await problems(changed(name, from, to), layout))[0]).toMatch(/^B5 .*manual calculation/);
});

test('an xls file whose records are cut short or miscounted is refused', async () => {
  const hex = sample('formulas-libreoffice.xls').toString('hex');
  for (const wrong of [
    hex.replace(/(.*)0a000000/, '$1e2000000'),
    hex.replace(/(fc00.{4}.{2}000000).{2}000000/, '$1ffffff7f'),
  ]) {
    await expect(readTable(Buffer.from(wrong, 'hex'), layout)).rejects.toThrow('damaged');
  }
});

test('an xls file has no usable formulas under manual calculation', async () => {
  // LibreOffice writes no CalcMode record, so one that says manual replaces CalcCount.
  const hex = sample('formulas-libreoffice.xls').toString('hex');
  const book = Buffer.from(hex.replaceAll('0c0002006400', '0d0002000000'), 'hex');
  expect((await problems(book, layout))[0]).toMatch(/^B5 .*manual calculation/);
});

test.each([
  [
    '<table:table-row>',
    '<table:table-row table:number-rows-repeated="99999999">',
    '3,000,000 cells',
  ],
  ['office:value="11"', '$& table:number-columns-repeated="999999999"', '3,000,000 cells'],
  ['Mira', '<text:s text:c="400000000"/>', 'damaged'],
  [/office:spreadsheet/g, 'office:text', 'a document, not a workbook'],
])('an ods file is checked before its cells are made (%#)', async (from, to, cause) => {
  await expect(readTable(changed('cases/libreoffice.ods', from, to), payOnly)).rejects.toThrow(
    cause,
  );
});

test.each([
  '<table><tr><td>pay<tr><td>1<tr><td>2</table>',
  '<table><tr><td>pay</td></tr><tr style="display:none"><td>1</td></tr></table>',
  '<table><tr><td>pay</td><td><table></table></td></tr><tr><td>1</td></tr></table>',
  '<?xml version="1.0"?><Workbook><Table><Row/></Table></Workbook>',
])('markup that could be misread is named (%#)', async (page) => {
  await expect(readTable(strToU8(page), payOnly)).rejects.toThrow('a web page (HTML) or XML');
});

test.each([
  ['General', { kind: 'plain' }],
  ['0.00E+00', { kind: 'plain' }],
  ['#,##0.00\\ "USD"', { kind: 'plain', currency: 'USD' }],
  ['_-* #,##0\\ _€_-', { kind: 'plain' }],
  ['[$-409]0.0%', { kind: 'percent' }],
  ['[$$-1009]0', { kind: 'plain', currency: '$ of locale 1009' }],
  ['[h]:mm', { kind: 'date' }],
])('the format %s is understood', (code, look) => {
  expect(lookOf(code)).toEqual(look);
});
