import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { doubtsIn, figuresIn } from '../testing/tables.ts';
import { readTable } from './read.ts';
import { isSummary } from './stored.ts';
import { template, toCsv } from './write.ts';

const pay = { name: 'pay', low: 0n, high: 10_000_000n, places: 2 };
const layout = { columns: [pay], maxRows: 100_000 };
const sample = (name) => readFileSync(`fixtures/sheets/cases/${name}`);
const table = (rows) => `who,pay\n${rows.replaceAll(' / ', '\n')}`;
const asked = async (...given) => (await doubtsIn(...given)).rowQuestions.map(({ row }) => row);
const total = async (...given) => Number((await figuresIn(...given)).subtotals[0].totals[0]) / 100;

/** Answers each question truthfully, as a contributor would, until none is left. */
async function answered(source, summaries, shape = layout) {
  const answers = { skipRows: [], keepRows: [] };
  for (;;) {
    const reading = await readTable(source, shape, answers);
    if (reading.ok) return Number(reading.subtotals[0].totals[0]) / 100;
    expect(reading.rowQuestions).not.toEqual([]);
    for (const { row } of reading.rowQuestions) {
      answers[summaries.includes(row) ? 'skipRows' : 'keepRows'].push(row);
    }
  }
}

describe('summary rows', () => {
  test.each([
    ['unlabelled-subtotals.csv', [4, 7, 8], 45],
    ['department-subtotals.csv', [4, 7], 1200],
    ['grand-total.csv', [8], 1200],
    ['rounded-total.csv', [5], 99.99],
    ['rows-below-total.csv', [6], 700],
    ['name-like-a-total.csv', [], 1700],
    ['formula-subtotal.xlsx', [4], 700],
    ['shared-formula.xlsx', [4, 7], 1200],
  ])('in %s are asked about, and then the total is right', async (name, summaries, right) => {
    expect(await asked(sample(name), layout)).toEqual(expect.arrayContaining(summaries));
    expect(await answered(sample(name), summaries)).toBe(right);
  });

  test.each([
    ['at the top', 'Alle,710 / A,100 / B,210 / C,400', [2], 710],
    ['above each section', 'X,310 / A,100 / B,210 / Y,950 / C,400 / D,550', [2, 5], 1260],
    ['in any script', 'A,100 / B,210 / C,400 / ሁሉም,710', [5], 710],
    ['of one person', 'A,100 / X,100 / B,210 / C,400 / Y,610 / D,70 / Z,70', [3, 6, 8], 780],
    ['as a block', 'A,100 / B,210 / C,400 / D,550 / X,500 / Y,760', [6, 7], 1260],
    ['far from its rows', 'A,100 / B,210 / C,470 / D,555 / E,90 / X,310', [7], 1425],
    ['rounded to whole numbers', 'A,33.30 / B,33.30 / C,33.70 / X,100', [5], 100.3],
    ['rounded to thousands', 'A,5480 / B,6490 / ,12000', [4], 11970],
    ['as a mean', 'A,100 / B,210 / C,410 / Keskiarvo,240', [5], 720],
    ['out of date', 'A,100 / B,210 / C,400 / Total,650', [5], 710],
    ['below a total', 'A,100 / B,210 / Total,310 / Highest,210 / Staff,2', [5, 6], 310],
    ['between two totals', 'A,100 / B,210 / Total,310 / Tax,31 / Gross,341', [5, 6], 310],
    ['after every row', 'A,100 / X,100 / B,250 / Y,250 / C,70 / Z,70', [3, 5, 7], 420],
    ['beside a name like one', 'A,500 / Suma,500 / C,700 / X,1700', [5], 1700],
  ])('are found %s', async (_, rows, summaries, right) => {
    expect(await answered(table(rows), summaries)).toBe(right);
  });

  test('are found where another column holds a mean', async () => {
    const shape = { ...layout, columns: [pay, { ...pay, name: 'hours' }] };
    const sheet = 'who,pay,hours\nA,100,30\nB,210,40\nX,310,35';
    expect(await asked(sheet, shape)).toEqual([4]);
  });

  test('go unasked only if the whole label says so and they add up', async () => {
    const sheet = table('A,1 / B,2 / Subtotal,3 / C,5 / Sub-total,5 / Grand total:,8');
    expect((await figuresIn(sheet, layout)).leftOut).toEqual([
      `Row 4 ("Subtotal", "3"): the sheet's own total.`,
      `Row 6 ("Sub-total", "5"): the sheet's own total.`,
      `Row 7 ("Grand total:", "8"): the sheet's own total.`,
    ]);
    expect(await asked(table('A,1 / B,2 / Total Oil,3'), layout)).toEqual([4]);
    expect(await total('who,pay,x\nA,1,a\nB,2,b\nTotal,3,c', layout)).toBe(3);
    expect(await asked('first,last,pay\nA,a,1\nB,b,2\nSuma,Rao,3', layout)).toEqual([4]);
    expect(await asked(table('A,5 / Soma,5'), layout)).toEqual([3]);
  });

  test('are each settled by an answer of their own', async () => {
    const sheet = table('Suma Rao,500 / B,210 / C,400 / ,1110');
    for (const totals of ['skip', 'keep'])
      expect(await asked(sheet, layout, { totals })).toEqual([2, 5]);
    expect(await asked(sheet, layout, { skipRows: [5] })).toEqual([2]);
    expect(await total(sheet, layout, { keepRows: [2], totals: 'skip' })).toBe(1110);
    const sure = table('Suma Rao,500 / B,210 / Total,710');
    expect(await total(sure, layout, { totals: 'keep' })).toBe(710);
    expect(await total(sure, layout, { keepRows: [[2, 9]] })).toBe(710);
    expect(await total(sure, layout, { keepRows: [2, 4] })).toBe(1420);
    await expect(readTable(sure, layout, { keepRows: [2], skipRows: [2] })).rejects.toThrow('both');
  });

  test('never reach the total of any payroll, whatever they are called', async () => {
    const team = fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 2, maxLength: 9 });
    const teams = fc.array(team, { minLength: 2, maxLength: 120, size: 'max' });
    const sum = (figures) => figures.reduce((a, b) => a + b);
    await fc.assert(
      fc.asyncProperty(teams, fc.boolean(), async (all, isAbove) => {
        const rows = all.flatMap((one) => {
          const people = one.map((figure) => `p,${figure}`);
          return isAbove ? [`t,${sum(one)}`, ...people] : [...people, `t,${sum(one)}`];
        });
        rows.push(`t,${sum(all.flat())}`);
        const summaries = rows.flatMap((row, i) => (row.startsWith('t') ? i + 2 : []));
        expect(await answered(table(rows.join('\n')), summaries)).toBe(sum(all.flat()));
      }),
      { seed: 5, numRuns: 30, endOnFailure: true },
    );
  });

  test('are told from chance in a long table of small figures', async () => {
    const scores = fc.sample(fc.noBias(fc.integer({ min: 1, max: 40 })), {
      seed: 2,
      numRuns: 3000,
    });
    const right = scores.reduce((a, b) => a + b);
    const rows = scores.map((score) => `p,${score}`).join('\n');
    expect(await total(table(rows), layout)).toBe(right);
    expect(await asked(table(`${rows}\nx,${right}`), layout)).toEqual([3002]);
  });

  test.each([
    ['B2+B3', true],
    ['ROUND(SUM($B$2:$B$8),0)', true],
    ['SUMIF(A:A,"x",B:B)', true],
    ['SUBTOTAL(109,Pay[pay])', true],
    ['SUM(Pay[pay])', true],
    ['SUMPRODUCT(C2:C8,D2:D8)', true],
    ['SUM(C9:F9)*$H$1', false],
    ['SUM(Pay[@[Jan]:[Dec]])', false],
    ["VLOOKUP(A9,'Rates 1'!A1:B9,2)+Old!B2+LOG10(C9)", false],
    ['IF(A9="B2",1,2)', false],
  ])('in B9, %s draws on other rows: %s', (formula, expected) => {
    expect(isSummary(formula, { row: 9, column: 1 })).toBe(expected);
  });
});

describe('rows that would fill a minimum', () => {
  const grouped = { ...layout, groups: ['a', 'b'] };
  const counts = async (...given) => (await figuresIn(...given)).subtotals.map(({ rows }) => rows);

  test('count for nothing if the template is unused there', async () => {
    const sheet = toCsv(template(grouped)).replace('a,', 'a,70');
    for (const blanks of [undefined, 'zero']) {
      expect(await counts(sheet, grouped, { blanks })).toEqual([1n, 0n]);
    }
    expect((await figuresIn(sheet, grouped)).leftOut).toEqual(['Row 3 ("b"): unused.']);
  });

  test('are asked about if they are all zeros', async () => {
    const sheet = 'Group,pay\na,70\na,0\nb,0.00';
    expect((await doubtsIn(sheet, grouped)).questions).toMatchObject([{ topic: 'zeros' }]);
    expect(await asked(sheet, grouped, { zeros: 'keep' })).toEqual([4]);
    expect(await counts(sheet, grouped, { zeros: 'keep', skipRows: [4] })).toEqual([2n, 0n]);
    expect(await counts(sheet, grouped, { zeros: 'skip', keepRows: [4] })).toEqual([1n, 1n]);
    expect(await asked('Group,who,pay\na,x,70\nb,y,', grouped, { blanks: 'zero' })).toEqual([3]);
  });
});
