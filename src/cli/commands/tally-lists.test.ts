import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SAMPLES } from '../../testing/samples.ts';
import { hasTerminal, Workspace } from '../testing/run.ts';

const cli = new Workspace();
cpSync(join(SAMPLES, '../tallies-key/public-key.json'), cli.path('key'));
const NEW = 'tally new --key key --min 3';

test('a list in doubt is asked about, and then shown, with its addresses kept out of the tally', async () => {
  writeFileSync(cli.path('list'), 'Wer,Email\nJo,j@x.org\nJo,k@x.org\nAl,a@x.org\n');
  const line = `keymoot ${NEW} --options '"Yes, please",No' --options Later --invitees list --links out`;
  expect(await cli.shell(line)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^Which column holds the names\?\n +--name-column A +.*"Wer"/),
  });
  expect(existsSync(cli.path('out'))).toBe(false);

  const { stdout, stderr } = await cli.shell(`${line} --name-column A`);
  expect(stderr).toMatch(/3 invitees:\n +Jo \(1\) +j@x.org\n +Jo \(2\) +k@x.org\n +Al +a@x.org\n/);
  expect(stderr).toMatch(/Options +Yes, please\n +No\n +Later\n/);
  expect(JSON.parse(stdout).definition.options).toEqual(['Yes, please', 'No', 'Later']);
  expect(stdout).not.toContain('@');
  expect(readFileSync(cli.path('out'), 'utf8')).toMatch(/\nJo,http\S+,k@x.org,Jo \(2\)\r\n/);
});

test.runIf(hasTerminal)('on a terminal, no link is made before the list is agreed to', async () => {
  writeFileSync(cli.path('names'), 'Ann\nBo\nCy\nDee\n');
  const asked = cli.startOnTerminal(
    `${NEW} --options a,b --invitees names --skip-rows 2 --links no`,
  );
  expect(await asked.shows('stdout', /Make their links\?/)).toMatch(
    /Ann\s+Cy\s+Dee\s+Left out: row 2/,
  );
  asked.child.stdin.write('n\n');
  expect((await asked.ended).status).toBe(1);
  expect(existsSync(cli.path('no'))).toBe(false);
});

test.each([
  ['--open --column pay:0...100', /NAME:LOW\.\.HIGH/],
  ['--options a,b --invitees a --invitees b --links c', /only once/],
])('%s is refused', async (more, cause) => {
  expect(await cli.run(`${NEW} ${more}`)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(cause),
  });
});
