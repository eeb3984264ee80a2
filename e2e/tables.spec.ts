import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { builtCli, dist, root } from '../scripts/paths.mjs';
import { look, test } from './people.ts';
import { load } from './steps.ts';

const sample = (name) => join(root, 'fixtures', name);

test('doubtful rows are asked about one by one, and other formats load on demand', async ({
  person,
  browser,
}, info) => {
  const sum = info.outputPath('sum.json');
  const spec = '--title Pay --min 3 --open --column pay:0.00..9000.00'.split(' ');
  const key = ['--key', sample('tallies-key/public-key.json')];
  const env = { ...process.env, KEYMOOT_HOME: info.outputPath('home') };
  writeFileSync(
    sum,
    execFileSync('node', [builtCli, 'tally', 'new', ...key, ...spec], { env, stdio: 'pipe' }),
  );
  const page = await person({ path: '/#/tally' });
  const totals = (on, name) =>
    on.getByRole('table', { name: 'Your totals' }).getByRole('row', { name });
  const answer = (row, name) =>
    page
      .getByRole('group', { name: `Row ${row} (` })
      .getByRole('button', { name })
      .click();

  await load(page, "Load the tally's file", sum);
  await load(page, 'Load your spreadsheet', sample('sheets/cases/department-subtotals.csv'));
  await expect(page.getByRole('button', { name: 'Count it' }).first()).toBeVisible();
  if (process.env.KEYMOOT_SCREENSHOTS) await look(page, 'row-questions');
  await answer(4, 'Leave it out');
  await expect(page.getByRole('button', { name: 'Send my entry' })).toBeDisabled();
  await answer(7, 'Leave it out');
  await expect(totals(page, '4 1200.00')).toBeVisible();
  await expect(page.getByText('Row 7 ("IT dept", "900"): left out')).toBeVisible();
  if (process.env.KEYMOOT_SCREENSHOTS) await look(page, 'rows-left-out');
  await load(page, 'Load another', sample('sheets/cases/libreoffice.ods'));
  await expect(totals(page, '3 36.00')).toBeVisible();

  const offline = await browser.newPage({ offline: true });
  await offline.goto(`${pathToFileURL(join(dist, 'app', 'keymoot-offline.html'))}#/tally`);
  await load(offline, "Load the tally's file", sum);
  await load(offline, 'Load your spreadsheet', sample('sheets/traps-libreoffice.xls'));
  await offline.getByRole('button', { name: '"Repeats"' }).click();
  await expect(totals(offline, '3 21.00')).toBeVisible();
  await offline.close();
});
