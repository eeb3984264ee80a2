import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { isRefusal } from '../../codec/error.ts';
import { decimalText } from '../../tally/decimals.ts';
import { checkLayout } from './headers.ts';
import { readTable } from './read.ts';
import { template, toCsv, toXlsx } from './write.ts';

const staff = { name: 'staff', low: 0n, high: 100n, places: 0 };
const pay = { name: 'pay', low: -(10n ** 12n), high: 10n ** 12n, places: 2 };
const layout = { columns: [staff, pay], maxRows: 100 };
const payOnly = { columns: [pay], maxRows: 100 };
const grouped = { ...layout, groups: ['Zürich', 'Total care'] };

const sample = (name) => readFileSync(`fixtures/sheets/${name}.xlsx`);
const topics = (reading) => reading.questions.map(({ topic }) => topic);
const addresses = (reading) => reading.problems.map(({ address }) => address);

function values(source, shape = layout, answers = {}) {
  const reading = readTable(source, shape, answers);
  expect(reading).toMatchObject({ ok: true });
  return reading.rows.map((row) => row.values.map(Number));
}

describe('text files', () => {
  const clean = [
    [3, 120050],
    [4, -8010],
  ];
  const euros = 'staff;pay\r\n3;1.200,50 €\r\n4;-80,10 €\r\n';

  test.each([
    ['any order and case', ' PAY ,Name,Sta ff\n1200.50,Ann,3\n-80.1,"Bo,\nJr",4'],
    ['titles and empty rows', 'Pay, March\n\n,,\nstaff,pay\n\n3,"$1,200.50"\n , \n4,($80.10)\n'],
    ['pasted cells', "staff\tpay\r3\tCHF 1'200.50\r4\t80.10-\r"],
    ['a sep= line', 'sep=#\nstaff#pay\n3#1\u202f200,5\n4#−80,1'],
    ['bars', 'staff|pay\n3.0|+1.2005e3\n4|-80.100'],
    ['trailing commas', 'staff,pay\n3,1200.5,\n4,-80.1,'],
    ['a repeated header', 'staff,pay\n3,1200.5\nstaff,pay\n4,-80.1'],
    ['UTF-8 with a mark', Buffer.from(`\ufeff${euros}`)],
    ['UTF-16', Buffer.from(`\ufeff${euros}`, 'utf16le')],
    ['big-endian UTF-16 with no mark', Buffer.from(euros, 'utf16le').swap16()],
    ['Windows-1252', Buffer.from(euros.replaceAll('€', '\x80'), 'latin1')],
  ])('read %s like a clean file', (_, source) => {
    expect(values(source)).toEqual(clean);
  });

  test('take the code page that spells the headers', () => {
    const cyrillic = { columns: [{ ...staff, name: 'штат' }], maxRows: 1 };
    expect(values(Uint8Array.of(0xd8, 0xf2, 0xe0, 0xf2, 10, 0x37), cyrillic)).toEqual([[7]]);
  });

  test('do not split one column at its decimal commas', () => {
    expect(values('pay\n1,50\n2,75', payOnly)).toEqual([[150], [275]]);
  });

  test('notice a figure that its own comma has split', () => {
    expect(addresses(readTable('staff,pay\n3,1,200\n4,5', layout))).toEqual(['C2']);
    expect(addresses(readTable('staff,pay,note\n3,1,200,\n4,5,x', layout))).toEqual(['D2']);
  });

  test.each([
    ['', 'The table is empty.'],
    ['staff,pay\n', 'no figures under its headers'],
    ['3,4', 'needs a row of headers above its figures, with "staff" and "pay"'],
    ['staff;wage\n1;2', 'no column headed "pay". Row 1 has "staff" and "wage"'],
    ['staff,pay,Pay\n1,2,3', 'B1 and C1 are each headed "pay"'],
    ['staff,pay,note\n1,2,"open\n3,4,x', 'Row 2 has a stray or unclosed quotation mark'],
    [`staff,pay\n${'1,2\n'.repeat(101)}`, '101 rows, but an entry may have at most 100'],
    [`staff,pay\n${'\n'.repeat(3_000_001)}`, 'more than 3,000,000 cells'],
    [`staff,pay\n${'1\n'.repeat(200_201)}`, 'more than 200,200 rows'],
    [`staff,pay\n${'"a"b,'.repeat(250_001)}`, 'too many stray quotation marks'],
    [Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0), 'old .xls workbook'],
    [zipSync({ 'content.xml': strToU8('<a/>') }), 'not an xlsx workbook'],
  ])('are refused with the cause (%#)', (source, cause) => {
    expect(() => readTable(source, layout)).toThrow(cause);
  });
});

describe('cells', () => {
  test('a blank and "n/a" are listed by address, and a blank is not zero unasked', () => {
    const sheet = 'Pay,Staff\n10,1\n20,\nn/a,3\n';
    const reading = readTable(sheet, layout);
    expect(reading.problems.map(({ text }) => text)).toEqual([
      'B3 is blank, but needs a figure for "staff".',
      'A4 holds "n/a", which is not a number.',
    ]);
    expect(topics(reading)).toEqual(['blanks']);
    expect(addresses(readTable(sheet, layout, { blanks: 'zero' }))).toEqual(['A4']);
    const mended = sheet.replace('n/a', '30');
    expect(values(mended, layout, { blanks: 'zero' })[1]).toEqual([0, 2000]);
    expect(values(mended, layout, { blanks: 'skip' })).toHaveLength(2);
  });

  test.each(
    '1.2.3|12,34,5|1 2|--5|(-5)|(5|5k|50¢|1/2|2024-03-01|01.02.2024|0x10|12¹|1.23E+9|NaN|=1+1|.|-|1e999'.split(
      '|',
    ),
  )('%s is never taken for a figure', (cell) => {
    expect(addresses(readTable(`pay\n${cell}`, payOnly))).toEqual(['A2']);
  });

  test('bounds include their ends', () => {
    const reading = readTable('staff,pay\n0,1\n100,1\n101,1\n-1,1', layout);
    expect(addresses(reading)).toEqual(['A4', 'A5']);
    expect(reading.problems[0].text).toBe('A4 is 101, but "staff" must be from 0 to 100.');
  });

  test('are rounded only when asked, with halves away from zero', () => {
    const sheet = 'pay\n0.125\n-0.125\n0.1249';
    expect(addresses(readTable(sheet, payOnly))).toEqual(['A2', 'A3', 'A4']);
    expect(values(sheet, payOnly, { precision: 'round' })).toEqual([[13], [-13], [12]]);
  });

  test('1.200 is asked about unless its neighbours settle it', () => {
    expect(topics(readTable('pay\n1.200', payOnly))).toEqual(['decimal']);
    expect(values('pay\n1.200', payOnly, { decimal: 'point' })).toEqual([[120]]);
    expect(values('pay\n1.200', payOnly, { decimal: 'comma' })).toEqual([[120000]]);
    expect(values('pay\n1.200\n3,5', payOnly)).toEqual([[120000], [350]]);
    expect(values('staff,pay\n1,"1,200"')).toEqual([[1, 120000]]);
    expect(topics(readTable('staff,pay\n1,1.200', layout))).toEqual(['decimal']);
    expect(addresses(readTable('pay\n1.5\n2,5', payOnly, { decimal: 'point' }))).toEqual(['A3']);
  });

  test('two currencies are not added', () => {
    expect(addresses(readTable('pay\n$5\n7\n€6', payOnly))).toEqual(['A4']);
  });

  test('any figure survives the way that any country writes it', () => {
    const locales = fc.constantFrom(
      'en-US',
      'de-DE',
      'fr-FR',
      'de-CH',
      'en-IN',
      'sv-SE',
      'pt-BR',
      'nl-NL',
    );
    const signs = fc.constantFrom('standard', 'accounting');
    fc.assert(
      fc.property(fc.bigInt(pay.low, pay.high), locales, signs, (cents, locale, currencySign) => {
        const money = new Intl.NumberFormat(locale, {
          style: 'currency',
          currency: 'USD',
          currencySign,
        });
        const cell = money.format(decimalText(cents, 2));
        expect(values(`pay\n${cell}`, payOnly)).toEqual([[Number(cents)]]);
      }),
      { seed: 13, numRuns: 300 },
    );
  });

  test('name their group, whatever the case', () => {
    const sheet = 'group,staff,pay\nTOTAL CARE,1,2\nzürich,3,4';
    expect(readTable(sheet, grouped).rows.map(({ group }) => group)).toEqual([1, 0]);
    expect(addresses(readTable(`${sheet}\nBern,1,1\n,1,1`, grouped))).toEqual(['A4', 'A5']);
  });

  test('cannot write to the terminal through a message', () => {
    expect(readTable('pay\n\u001b[2Jx', payOnly).problems[0].text).toContain('"\ufffd[2Jx"');
  });
});

describe("a sheet's own totals", () => {
  const body = 'who,staff,pay\nAnn,60,1\nBo,70,2\n';

  test('are left out with a note if they say so and add up', () => {
    const reading = readTable(`${body}Subtotal,130,3\nCy,5,5\nGrand total:,,8`, layout);
    expect(reading.rows).toHaveLength(3);
    expect(reading.notes).toContain("Left out as the sheet's own total: row 4 and row 6.");
  });

  test('are asked about if they only say so, or only add up', () => {
    for (const sheet of [`${body}Total Oil,9,9`, 'staff,pay\n1,1\n2,2\n\n3,3']) {
      expect(topics(readTable(sheet, layout))).toEqual(['totals']);
      expect(values(sheet, layout, { totals: 'skip' })).toHaveLength(2);
      expect(values(sheet, layout, { totals: 'keep' })).toHaveLength(3);
    }
  });
});

describe('workbooks', () => {
  test('give saved results, without a total that only its formula marks', () => {
    expect(values(sample('formulas-libreoffice'), layout, { totals: 'skip' })).toEqual([
      [3, 120050],
      [4, 30],
      [5, -8010],
    ]);
  });

  test('name formulas that were never calculated', () => {
    expect(addresses(readTable(sample('formulas-openpyxl'), layout))).toEqual([
      'B5',
      'C7',
      'C8',
      'B8',
    ]);
    expect(readTable(sample('uncalculated-xlsxwriter'), layout).problems[0].text).toMatch(
      /^B2 is a formula with no saved result/,
    );
  });

  test('lose the noise of binary floats, and join inline rich text', () => {
    expect(values(sample('inline-xlsxwriter'))).toEqual([
      [1, 30],
      [4, 330],
      [9, 43500],
    ]);
  });

  test.each(['openpyxl', 'libreoffice'])(
    'from %s have dates, errors and hidden rows named',
    (by) => {
      const reading = readTable(sample(`odd-cells-${by}`), layout);
      expect(addresses(reading)).toEqual(['B2', 'A3', 'B4', 'B5', 'B6']);
      expect(topics(reading)).toEqual(['hidden', 'percent']);
    },
  );

  test('count percentages as answered', () => {
    expect(values('pay\n25%', payOnly, { percent: 'points' })).toEqual([[2500]]);
    expect(values('pay\n25%', payOnly, { percent: 'fraction' })).toEqual([[25]]);
    const tight = { columns: [{ ...pay, high: 1n }], maxRows: 9 };
    const { problems } = readTable(sample('odd-cells-openpyxl'), tight, {
      percent: 'points',
      hidden: 'skip',
    });
    expect(problems.at(-1).text).toMatch(/^B6 is 12.50,/);
  });

  test('with two sheets that fit ask which', () => {
    const book = sample('two-years-openpyxl');
    expect(readTable(book, layout).questions[0].choices.map(({ answer }) => answer)).toEqual([
      '2023',
      '2024',
    ]);
    expect(values(book, layout, { sheet: '2024' })).toEqual([[2, 2000]]);
    expect(() => readTable(book, layout, { sheet: 'x' })).toThrow('only "2023" and "2024"');
  });

  test('with any byte changed read the same or are refused', () => {
    const book = sample('inline-xlsxwriter');
    const right = readTable(book, layout);
    for (let i = 0; i < book.length; i += 11) {
      const changed = Uint8Array.from(book, (byte, at) => (at === i ? byte ^ 4 : byte));
      let reading = right;
      try {
        reading = readTable(changed, layout);
      } catch (error) {
        expect(isRefusal(error), `byte ${i}`).toBe(true);
      }
      expect(reading).toEqual(right);
    }
  });

  test.each([
    [2 ** 31, 'unpacks to more than 128 MB'],
    [100, 'damaged'],
  ])('with a part that claims %i bytes are not unpacked past a limit', (size, cause) => {
    const book = Buffer.from(toXlsx([['pay'], ['1']]));
    // In the directory, a part's size stands 22 bytes before its name.
    book.writeUInt32LE(size, book.lastIndexOf('xl/styles.xml') - 22);
    expect(() => readTable(book, payOnly)).toThrow(cause);
  });
});

describe('exports', () => {
  const table = [
    ['=cmd|x', 'pay', 'a;=b'],
    [' @x <&>', { decimal: '-49.90' }, { decimal: '12345678901234567890' }],
  ];

  test('keep formulas as text, and negative numbers as numbers', () => {
    expect(toCsv(table)).toBe(
      `\ufeff'=cmd|x,pay,"a;=b"\r\n' @x <&>,-49.90,12345678901234567890\r\n`,
    );
    const sheet = strFromU8(unzipSync(toXlsx(table))['xl/worksheets/sheet1.xml']);
    expect(sheet).not.toContain('<f');
    expect(sheet).toContain('<v>-49.90</v>');
    expect(sheet).toContain('12345678901234567890</t>');
    expect(values(toXlsx(table), payOnly)).toEqual([[-4990]]);
  });

  test('a filled template reads back, even with names like formulas', () => {
    const odd = { columns: [{ ...staff, name: '+staff' }], groups: ['=a', '-b'], maxRows: 9 };
    const filled = template(odd).map((row) => row.map((cell) => cell || { decimal: '7' }));
    for (const file of [toCsv(filled), toXlsx(filled)]) {
      expect(readTable(file, odd).rows).toEqual([0, 1].map((group) => ({ group, values: [7n] })));
    }
  });

  test('names that a sheet could not tell apart are refused', () => {
    expect(() => checkLayout({ ...layout, groups: ['A b', 'ab'] })).toThrow('"A b" from "ab"');
    expect(() => checkLayout({ ...grouped, columns: [{ ...pay, name: 'group' }] })).toThrow(
      'Group',
    );
    expect(() => checkLayout({ ...layout, groups: ['1-10', '110'] })).not.toThrow();
  });
});
