import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SAMPLES } from '../../testing/samples.ts';
import { expectSentence, Workspace } from '../testing/run.ts';

const here = new Workspace();
const shares = (folder, ...indices) =>
  indices.map((j) => `${folder}/share-${j}.secret.json`).join(' ');

async function succeeds(line) {
  const outcome = await here.shell(`export KEYMOOT_HOME=home; set -e; ${line}`);
  expect(outcome.status, outcome.stderr).toBe(0);
  return outcome;
}

test('a rehearsal key is refreshed, then reshared, and still opens an old ciphertext', async () => {
  const before = readFileSync(here.path('share-1.secret.json'), 'utf8');
  const refreshed = await succeeds(
    `keymoot simulate --parties 3 --threshold 2 --out a --refresh ${shares('.', 3, 1, 2)}`,
  );
  expect(refreshed.stdout).toContain('1, after a refresh');
  expect(refreshed.stderr).toContain('Any 2 old shares still decrypt');
  await succeeds(`keymoot simulate --parties 2 --out b --reshare ${shares('a', 1, 3)}`);
  expect(readdirSync(here.path('b'))).toHaveLength(4);
  expect(statSync(here.path('b/share-2.secret.json')).mode & 0o777).toBe(0o600);
  expect(readFileSync(here.path('share-1.secret.json'), 'utf8')).toBe(before);

  const { stdout, stderr } = await succeeds(`
    for j in 1 2; do keymoot share --yes --share b/share-$j.secret.json ciphertext.json > p$j; done
    keymoot combine --key b/public-key.json ciphertext.json p1 ciphertext-part-3.json p2`);
  expect(stdout).toBe('73\n');
  expect(stderr).toContain('The part from Holder 3 is stale');
  expectSentence(
    await here.run(`simulate --out c --refresh ${shares('a', 1, 2)} share-3.secret.json`),
    1,
    /^share-3.secret.json: This share is stale/,
  );
});

test.each([
  [`simulate --out c --refresh ${shares('.', 1, 1, 2)}`, 1, /none from Holder 3/],
  [`simulate --out c --reshare ${shares('.', 2)}`, 1, /shares of 2 holders/],
  [
    `simulate --out c --threshold 3 --refresh ${shares('.', 1, 2, 3)}`,
    2,
    /cannot change --threshold/,
  ],
  [
    'reshare localhost:1 --share share-1.secret.json --out c --yes --absent 2,3',
    2,
    /shares of 2 holders/,
  ],
  ['refresh localhost:1 --share share-1.secret.json --out c', 2, /pass --yes/],
])('%s is refused', async (line, status, cause) => {
  expectSentence(await here.run(line), status, cause);
});

test('a check-up fails until enough holders have answered', async () => {
  await succeeds(`
    keymoot check-up new --key public-key.json > check
    for j in 1 3; do keymoot check-up answer --share share-$j.secret.json check > a$j; done`);
  const short = await here.run('check-up report --key public-key.json check a1 a1');
  expect(short).toMatchObject({ status: 1, stderr: expect.stringContaining('1 of 3 holders has') });
  const { stdout } = await succeeds('keymoot check-up report --key public-key.json check a3 a1');
  expect(stdout).toMatch(
    /Holder 2 +has not answered\n.*Holder 3 +has a working share\n.*cannot take the loss/,
  );
});

test('once this computer has seen a newer share, the old one opens no room unasked', async () => {
  const newer = join(SAMPLES, '../custody/share-1.secret.json');
  const run = (line) => here.shell(`export KEYMOOT_HOME=renewed; keymoot ${line}`);
  const old = '--share share-3.secret.json --yes';
  const refresh = `refresh localhost:1 ${old} --out d`;
  expect((await run(`share --share "${newer}" --yes ciphertext.json`)).status).toBe(0);

  const mark = /^share-3.secret.json: This share is superseded: it is of epoch 0, .* epoch 2/m;
  expectSentence(await run(refresh), 1, mark);
  expectSentence(await run(`tally endorse ${old} "${SAMPLES}/../tally/request.json"`), 1, mark);
  expect(await run(`share ${old} ciphertext.json`)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(mark),
  });
  const insisting = `reshare localhost:1 ${old} --out d --allow-superseded --absent 1,2`;
  expect((await run(insisting)).stderr).toContain('It takes the shares of 2 holders');
  expect((await run('verify share-3.secret.json')).stdout).toContain(', superseded.');
});
