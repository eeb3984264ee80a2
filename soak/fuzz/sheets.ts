import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { root } from '../../scripts/paths.mjs';
import { MAX_CELLS } from '../../src/sheets/grid.ts';
import { readInvitees } from '../../src/sheets/invitees/read.ts';
import { sheetsOf } from '../../src/sheets/open.ts';
import { readTable } from '../../src/sheets/read.ts';
import { type Layout, MAX_SHEET_BYTES } from '../../src/sheets/table.ts';
import type { Attempt, Dice, Target } from './dice.ts';
import { fileOf, fixtures } from './files.ts';
import { mutateBytes, mutateText } from './mutate.ts';

function layoutOf(names: readonly string[]): Layout {
  const range = { low: -(10n ** 12n), high: 10n ** 12n, places: 2 };
  return { columns: names.map((name) => ({ name, ...range })), maxRows: 10_000 };
}

/** Mostly inside the archive, since a change to its bytes seldom survives unpacking. */
function mutateWorkbook(bytes: Uint8Array, dice: Dice): Uint8Array {
  const parts = unzipSync(bytes);
  const names = Object.keys(parts).filter((name) =>
    /sheet|workbook|strings|styles|content/i.test(name),
  );
  const pack = (): Uint8Array => zipSync(parts, { level: 1, mtime: '2020-01-01' });
  if (dice.oneIn(4)) return mutateBytes(dice.oneIn(2) ? bytes : pack(), dice);
  const name = dice.pick(names);
  if (dice.oneIn(20)) delete parts[name];
  else parts[name] = strToU8(mutateText(strFromU8(parts[name] as Uint8Array), dice));
  return pack();
}

async function prepareWorkbook(path: string): Promise<Attempt> {
  const bytes = new Uint8Array(readFileSync(path));
  const [sheet] = await sheetsOf(bytes, () => true);
  const lines = [...(sheet?.lines ?? [])];
  const header = lines.find(({ cells }) => cells.size > 1) ?? lines[0];
  const mutate = path.endsWith('.xls') ? mutateBytes : mutateWorkbook;
  const layout = layoutOf([...(header?.cells.values() ?? [])].slice(-1).map(({ text }) => text));
  const answers = { sheet: sheet?.name, blanks: 'skip', totals: 'skip', hidden: 'skip' } as const;
  return async (dice) =>
    (await readTable(mutate(bytes, dice), layout, dice.pick([{}, answers]))).ok;
}

function prepareTables(): Attempt {
  const layout = layoutOf(['Pay', 'Hours']);
  const tables = [
    'Name,Pay,Hours\r\nAda,"1,200.50",40\r\n"Ben ""B""",(12),37.5\r\nCy,$7,0\r\n',
    '\ufeffsep=;\nName;Pay;Hours\nAda;1.200,50;40\nBen;3 €;1e2\nTotal;1.203,50;140\n',
    'Pay\tHours\n1\t2\n\n3\t4\n',
    ...fixtures('.csv').map((path) => readFileSync(path, 'utf8')),
  ];
  return async (dice) => {
    const text = mutateText(dice.pick(tables), dice);
    const bytes = Buffer.from(
      dice.oneIn(4) ? `\ufeff${text}` : text,
      dice.pick(['utf8', 'utf16le']),
    );
    return (await readTable(dice.pick([text, bytes, mutateBytes(bytes, dice)]), layout)).ok;
  };
}

function prepareInvitees(): Attempt {
  const lists = ['Name\nAda\n"Ben, B."\nCy;\n', 'Name,Email\r\nAda,a@example.org\r\n"Ben\nB",\r\n'];
  return async (dice) => {
    const bytes = Buffer.from(mutateText(dice.pick(lists), dice));
    const file = fileOf(dice.oneIn(3) ? mutateBytes(bytes, dice) : bytes);
    return 'invitees' in (await readInvitees(file));
  };
}

/** What is repeated under the header, as often as the limits on bytes and cells let pass. */
const FILLINGS = {
  'short rows': '1,2\n',
  'one column': '1\n',
  'long rows': `1,2${',x'.repeat(200)}\n`,
  'one row': '1,',
  'quoted cells': '"1","2"\n',
  'stray quotes': '"a"b,',
  'one number': '9',
  'blank lines': '\n',
};

function prepareHuge(filling: string): Attempt {
  const cells = filling.split(/[,\n]/).length - 1;
  const fits = Math.min((MAX_SHEET_BYTES - 100) / filling.length, (MAX_CELLS - 100) / cells);
  const bytes = Buffer.from(`Pay,Hours\n${filling.repeat(fits)}`);
  return async () => (await readTable(bytes, layoutOf(['Pay', 'Hours']))).ok;
}

export const sheetTargets: Target[] = [
  ...['.xlsx', '.xls', '.ods']
    .flatMap((extension) => fixtures(extension))
    .map((path) => ({
      name: `workbook ${relative(join(root, 'fixtures'), path)}`,
      cases: 200,
      prepare: () => prepareWorkbook(path),
    })),
  { name: 'table', cases: 1000, prepare: prepareTables },
  { name: 'invitees', cases: 400, prepare: prepareInvitees },
  ...Object.entries(FILLINGS).map(([name, filling]) => ({
    name: `huge table of ${name}`,
    cases: 1,
    prepare: () => prepareHuge(filling),
  })),
];
