import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { SAMPLES, sampleSharePath } from '../src/testing/samples.ts';
import { test as base, look } from './people.ts';
import { acceptAll, download, downloadShare, keyMade, load, press } from './steps.ts';
import { withTerminals } from './terminal.ts';

const test = withTerminals(base);

test('a check-up is answered by link and by file', async ({ person }, info) => {
  const organiser = await person();
  await organiser.getByRole('link', { name: 'check who still has their share' }).click();
  await load(organiser, 'Load the public key', join(SAMPLES, 'public-key.json'));
  await press(organiser, 'Start a check-up');
  await organiser.getByLabel('Your name').fill('Olga');
  await press(organiser, 'Make a check-up link');
  const holder = await person({ path: await organiser.getByLabel('Check-up link').inputValue() });
  await load(holder, 'Load your share', sampleSharePath(1));
  await expect(holder.getByText('The asker has checked your answer')).toBeVisible();
  await expect(organiser.getByText('1 of 3 holders has proved')).toBeVisible();

  const checkUp = await download(organiser, 'Download the check-up', info.outputPath());
  await holder.goto('/#/prove');
  await load(holder, 'Load the check-up', checkUp);
  await press(holder, 'Change your share');
  await load(holder, 'Load your share', sampleSharePath(3));
  await expect(holder.getByText('The key share of Holder 3')).toBeVisible();
  await load(
    organiser,
    'Load answers',
    await download(holder, 'Download my answer', info.outputPath()),
  );
  await expect(organiser.getByText('cannot take the loss of any')).toBeVisible();
  await look(organiser, 'check-up');
});

test('a browser coordinates a reshare, and a terminal the refresh after it', async ({
  person,
  keymoot,
  baseURL,
}, info) => {
  const [hal, dee] = [await person({ path: '/#/renew' }), await person()];
  await load(hal, 'Load your share', sampleSharePath(1));
  await hal.getByLabel('Holder 1 (you)').selectOption('leaves');
  await hal.getByRole('combobox', { name: 'Holder 2' }).selectOption('absent');
  await hal.getByLabel('New holders').selectOption('1');
  await hal.getByText('For experts').click();
  await hal.getByRole('radio', { name: 'Through me, as coordinator' }).check();
  await press(hal, 'Open a room to reshare');
  const link = await hal.getByLabel('Invitation link').inputValue();
  await expect(hal.getByText('Yet to bring a share: Holder 1 and Holder 3.')).toBeVisible();
  const leaver = await hal.context().newPage();
  await leaver.goto(link);
  await load(leaver, 'Load your share', sampleSharePath(1));
  await press(leaver, 'Join as Holder 1');
  await dee.goto(link);
  await dee.getByLabel('Your name').fill('Dee');
  await press(dee, 'Join with no share');
  const stayer = keymoot([
    'join',
    link,
    '--share',
    sampleSharePath(3),
    '--out',
    'reshared',
    '--yes',
    '--allow-reshare',
  ]);
  await expect(dee.getByRole('list', { name: 'Holders' }).getByRole('listitem')).toHaveText([
    /Holder 3: stays, and brings share 3/,
    /Dee \(you\): new, with no share/,
    /Holder 1: leaves, and brings share 1/,
  ]);
  await look(dee, 'crowd-reshare-lobby');
  await acceptAll([hal, leaver, dee]);
  await keyMade(dee);
  const reshared = await downloadShare(dee, info.outputPath());
  await load(dee, 'Load your saved share', reshared);
  await expect(leaver.getByText('Only the coordinator says that everyone has saved')).toBeVisible();
  await expect(hal.getByRole('heading', { name: 'The new shares are made' })).toBeVisible();
  await look(leaver, 'crowd-handed-over');
  expect((await stayer.ended).status).toBe(0);

  const own = ['--share', 'reshared/share-1.secret.json', '--yes'];
  const host = keymoot(['refresh', baseURL, ...own, '--coordinate', '--out', 'hub']);
  const [again] = await host.shows(/http:\S+#\/crowd-change\/\S+(?=\s)/);
  const joined = [
    keymoot(['join', again, ...own, '--out', 'first']),
    keymoot(['join', again, '--share', reshared, '--yes', '--out', 'second'], { home: 'dee' }),
  ];
  for (const { ended } of [host, ...joined])
    expect(await ended).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Finished the refresh'),
    });
});

test('browsers and terminals reshare a key, refresh it, and open an old ciphertext', async ({
  person,
  keymoot,
  baseURL,
}, info) => {
  const [leaver, dee] = [await person({ path: '/#/renew' }), await person()];
  await load(leaver, 'Load your share', sampleSharePath(1));
  await leaver.getByLabel('Holder 1 (you)').selectOption('leaves');
  await leaver.getByRole('combobox', { name: 'Holder 2' }).selectOption('absent');
  await leaver.getByLabel('New holders').selectOption('1');
  await look(leaver, 'renew');
  await press(leaver, 'Open a room to reshare');
  const link = await leaver.getByLabel('Invitation link').inputValue();
  const joining = ['join', link, '--share', sampleSharePath(3), '--out', 'reshared', '--yes'];
  expect(await keymoot(joining).ended).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--allow-reshare'),
  });
  const stayer = keymoot([...joining, '--allow-reshare']);
  await dee.goto(link);
  await dee.getByLabel('Your name').fill('Dee');
  await press(dee, 'Join with no share');
  await expect(dee.getByRole('list', { name: 'Safety words' })).toBeVisible();
  await expect(dee.getByText('Any 2 old shares still decrypt')).toBeVisible();
  await expect(dee.getByRole('region', { name: 'Holders: 3' }).getByRole('listitem')).toHaveText([
    /Holder 3: stays, and brings share 3/,
    /Dee \(you\): new, with no share/,
    /Holder 1.*: leaves, and brings share 1/,
  ]);
  await look(dee, 'reshare-lobby');
  await acceptAll([leaver, dee]);

  const saveNew = async (stale) => {
    await keyMade(dee);
    await load(dee, 'Load your saved share', stale);
    await expect(dee.getByText('This is an old share')).toBeVisible();
    await expect(dee.getByText('Keep any old share')).toBeVisible();
    const path = await downloadShare(dee, info.outputPath());
    await load(dee, 'Load your saved share', path);
    await expect(dee.getByText('Now delete any old share')).toBeVisible();
    return path;
  };
  const reshared = await saveNew(sampleSharePath(2));
  await expect(leaver.getByText('Now delete any old share')).toBeVisible();
  await look(leaver, 'handed-over');
  expect(await stayer.ended).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Finished the reshare'),
  });

  const host = keymoot([
    'refresh',
    baseURL,
    '--share',
    'reshared/share-1.secret.json',
    '--out',
    'refreshed',
    '--yes',
  ]);
  await dee.goto((await host.shows(/http:\S+#\/change\/\S+(?=\s)/))[0]);
  for (const again of [false, true]) {
    if (again) await dee.reload();
    await load(dee, 'Load your share', reshared);
    await press(dee, 'Join as Dee');
    await expect(dee.getByRole('list', { name: 'Safety words' })).toBeVisible();
  }
  await acceptAll([dee]);
  const refreshed = await saveNew(reshared);
  expect(refreshed).toMatch(/-epoch-2-share-2\.secret\.json$/);
  expect((await host.ended).status).toBe(0);

  const again = ['refresh', baseURL, '--share', 'reshared/share-1.secret.json', '--out', 'fork'];
  expect(await keymoot([...again, '--yes']).ended).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('This share is superseded'),
  });
  await dee.goto('/#/renew');
  await expect(dee.getByText('Load your share', { exact: true })).toBeVisible();

  const ciphertext = join(SAMPLES, 'ciphertext.json');
  for (const [i, path] of ['refreshed/share-1.secret.json', refreshed].entries()) {
    const { stdout } = await keymoot(['share', '--yes', '--share', path, ciphertext]).ended;
    writeFileSync(info.outputPath(`part-${i}`), stdout);
  }
  const key = 'refreshed/public-key.json';
  expect(
    (await keymoot(['combine', '--key', key, ciphertext, 'part-0', 'part-1']).ended).stdout,
  ).toBe('73\n');
  expect(JSON.parse(readFileSync(info.outputPath(key), 'utf8')).history).toHaveLength(2);
});
