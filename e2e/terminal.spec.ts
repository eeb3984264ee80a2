import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { isRunning } from '../scripts/children.ts';
import { sampleSharePath } from '../src/testing/samples.ts';
import { test as base, holdAfter, look } from './people.ts';
import { acceptAll, download, enter, givePassphrase, host, keyMade, load, press } from './steps.ts';
import { withTerminals } from './terminal.ts';

const test = withTerminals(base);
const PASSPHRASE = 'six swans a-swimming';
const LINK = /http:\S+#\/room\/\S+(?=\s)/;
const WORDS = /Safety words +(.+?)\r?\n/;

test('two terminals and a browser make one key, under passphrases, and decrypt with it', async ({
  person,
  keymoot,
  baseURL,
}, info) => {
  const settings = ['--parties', '3', '--threshold', '2'];
  const ada = keymoot(['host', baseURL, ...settings, '--name', 'Ada', '--out', 'ada'], {
    terminal: true,
  });
  await ada.shows(/New passphrase/);
  ada.type(PASSPHRASE);
  await ada.shows(/again/);
  ada.type(PASSPHRASE);
  const [link] = await ada.shows(LINK);

  const ben = await person();
  await enter(ben, link, 'Ben');
  const cy = keymoot(['join', `<${link}>.`, '--name', 'Cy', '--out', 'cy', '--yes']);
  const [[, words], [, wordsOfCy]] = await Promise.all([ada.shows(WORDS), cy.shows(WORDS)]);
  expect(wordsOfCy).toBe(words);
  await expect(ben.getByLabel('Safety words').getByRole('listitem')).toHaveText(words.split(' '));
  await acceptAll([ben]);
  await expect(ben.getByText('Waiting for Ada to accept')).toBeVisible();
  ada.type('y');
  await keyMade(ben);
  await expect(ben.getByRole('heading', { name: 'Ready: 2 of 3' })).toBeVisible();

  const suggested = await ben.getByLabel('New passphrase').inputValue();
  await look(ben, 'save-with-passphrase');
  const bensShare = await download(ben, 'Download my share', info.outputPath());
  expect(bensShare).toMatch(/-share-2\.secret\.json\.age$/);
  await load(ben, 'Load your saved share', bensShare);
  await givePassphrase(ben, suggested);
  await expect(ben.getByText('Everyone has saved a working share')).toBeVisible();

  const fingerprint = await ben.getByTestId('fingerprint').textContent();
  const [ofAda, ofCy] = await Promise.all([ada.ended, cy.ended]);
  for (const { status, stdout } of [ofAda, ofCy]) {
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining(fingerprint) });
  }
  expect(ofAda.all).toContain('Everyone has saved');
  expect(ofAda.all).not.toContain(PASSPHRASE);
  expect(readdirSync(info.outputPath('ada')).sort()).toEqual([
    'keymoot-offline.html',
    'public-key.json',
    'share-1.secret.json.age',
    'sheet-for-the-safe.txt',
    'transcript.json',
  ]);
  expect(readFileSync(info.outputPath('cy/sheet-for-the-safe.txt'), 'utf8')).toContain(fingerprint);
  expect(statSync(info.outputPath('cy/share-3.secret.json')).mode & 0o777).toBe(0o600);
  expect(readdirSync(info.outputPath('home/seats')), 'no spare copy is left').toEqual([]);

  const into = async (name, line) => {
    const { status, stdout, stderr } = await keymoot(line.split(' ')).ended;
    expect(status, stderr).toBe(0);
    writeFileSync(info.outputPath(name), stdout);
    return stdout;
  };
  writeFileSync(info.outputPath('words'), `${PASSPHRASE}\n`);
  await into('total', 'encrypt --key cy/public-key.json 41');
  await into('1', 'share --yes --share ada/share-1.secret.json.age --passphrase-file words total');
  await into('3', 'share --yes --share cy/share-3.secret.json total');
  expect(await into('result', 'combine --key ada/public-key.json total 1 3')).toBe('41\n');
});

test('a terminal is asked again when the holders change, and leaves on a no', async ({
  person,
  keymoot,
}, info) => {
  const ada = await person();
  const link = await host(ada, 'Ada');
  const ben = keymoot(['join', link, '--name', 'Ben', '--out', 'ben', '--no-passphrase'], {
    terminal: true,
  });
  const stranger = keymoot(['join', link, '--name', 'Stranger', '--out', 'stranger', '--yes']);
  const [, before] = await ben.shows(WORDS);

  await press(ada, 'Remove Stranger');
  expect(await stranger.ended).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('The host has removed you'),
  });
  await ben.shows(/no longer count/);
  await enter(await person(), link, 'Cy');
  ben.type('y');
  const [, after] = await ben.shows(WORDS);
  expect(after).not.toBe(before);
  await ben.shows(/\[y\/N]/);
  await expect(ada.getByText('Accepted', { exact: true })).toHaveCount(0);

  ben.type('n');
  expect(await ben.ended).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('You did not accept'),
  });
  await expect(ada.getByRole('button', { name: 'accept', disabled: false })).toHaveCount(0);
  expect(existsSync(info.outputPath('ben/public-key.json'))).toBe(false);
});

// A refresh runs in the same room as a new key, with no search to wait for.
test('a ceremony goes on when the WebRTC of a terminal crashes', async ({ person, keymoot }) => {
  // Held past the lobby and short of the end, so that the crash falls within the attempt.
  const ada = await person({ path: '/#/renew', prepare: holdAfter(25_000) });
  await load(ada, 'Load your share', sampleSharePath(1));
  await press(ada, 'Open a room to refresh');
  const link = await ada.getByLabel('Invitation link').inputValue();
  const [ben, cy] = [2, 3].map((holder) =>
    keymoot(['join', link, '--share', sampleSharePath(holder), '--out', `new-${holder}`, '--yes'], {
      home: `home-${holder}`,
    }),
  );
  await acceptAll([ada]);
  await ben.shows(/Everyone has accepted/);
  const [crashed] = ben.children();
  process.kill(crashed, 'SIGKILL');
  await ada.evaluate(() => window.release());

  await keyMade(ada);
  const fingerprint = await ada.getByTestId('fingerprint').textContent();
  const [replacement] = ben.children();
  expect(replacement).toBeDefined();
  expect(replacement).not.toBe(crashed);
  await ada.close();
  for (const { status, stdout, stderr } of await Promise.all([ben.ended, cy.ended])) {
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining(fingerprint) });
    expect(stderr.match(/Everyone has accepted/g), 'one attempt').toHaveLength(1);
  }
  await expect.poll(() => isRunning(replacement)).toBe(false);
});
