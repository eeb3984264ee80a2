import { strFromU8, unzipSync } from 'fflate';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { toCsv, toXlsx } from './write.ts';

const FORMULAS = ['=1+1', '+1', '-1+1', '@SUM(1)', ' =1', '"=1"', '＝1'];
const BEFORE = ['', 'a;', 'a,', 'a|', 'a\t', 'a\n', 'a\r', '";', ';;', 'a";"'];
const TEXTS = BEFORE.flatMap((before) =>
  FORMULAS.flatMap((formula) => [before + formula, `${before}${formula};|,`]),
);

test.each([',', ';', '\t', '|'])('no text starts a formula where cells part at %j', (delimiter) => {
  const csv = toCsv(TEXTS.map((text) => [text, 'x', text])).slice(1);
  const heedingQuotes = Papa.parse(csv, { delimiter }).data.flat();
  const ignoringQuotes = csv.split(/[\r\n]/).flatMap((line) => line.split(delimiter));
  for (const cells of [heedingQuotes, ignoringQuotes]) {
    expect(cells.length).toBeGreaterThanOrEqual(TEXTS.length);
    expect(cells.filter((cell) => /^[\s"]*[=+\-@＝]/.test(cell))).toEqual([]);
  }
});

test('other text is unchanged, and a negative number stays a number', () => {
  expect(toCsv([['Doe, Jo-Ann', 'a=b; c', { decimal: '-49.90' }, 'a;=1+1;']])).toBe(
    `\ufeff"Doe, Jo-Ann","a=b; c",-49.90,"a;'=1+1;"\r\n`,
  );
});

test('a workbook holds formulas, and numbers that it would round, as text', () => {
  const row = ['=1+1', { decimal: '-49.90' }, { decimal: '12345678901234567890' }];
  const sheet = strFromU8(unzipSync(toXlsx([row]))['xl/worksheets/sheet1.xml']);
  expect(sheet).not.toContain('<f');
  expect(sheet).toMatch(/>=1\+1<\/t>.*<v>-49.90<\/v>.*>12345678901234567890<\/t>/);
});
