import { cpSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Workspace } from '../testing/run.ts';

const cli = new Workspace();
const enter = (options) =>
  cli.shell(`KEYMOOT_HOME=home keymoot tally enter sum --name A --table ${options}`);

test('each doubtful row is answered by its number, and the totals are shown', async () => {
  cpSync('fixtures/tallies-key/public-key.json', cli.path('key'));
  cpSync('fixtures/sheets/cases/libreoffice.ods', cli.path('book'));
  writeFileSync(cli.path('table'), 'who,pay\nSuma Rao,5\nB,7\nC,20\n,32\n');
  await cli.shell(
    'keymoot tally new --key key --title T --min 3 --open --column pay:0..31 --max-rows 3 > sum',
  );
  expect(await enter('table --totals skip')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/--keep-rows 2.*--skip-rows 5.*one row only/s),
  });
  expect(await enter('table --keep-rows 2 --skip-rows 5')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^Read 3 rows.*\n +pay +32\nLeft out:\n +Row 5 /),
  });
  expect((await enter('book')).stderr).toMatch(/pay +36\nNo row is left out/);
});
