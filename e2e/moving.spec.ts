import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { unzipSync } from 'fflate';
import { root } from '../scripts/paths.mjs';
import { look, resize, test } from './people.ts';
import { download, load, press } from './steps.ts';

const ofKey = (name) => join(root, 'fixtures', 'tallies-key', `${name}.json`);
const sees = (page, text) => expect(page.getByText(text).first()).toBeVisible();
const glance = (page, name) => process.env.KEYMOOT_SCREENSHOTS && look(page, name);
const hasFocus = (page) =>
  expect.poll(() => page.evaluate(() => document.activeElement.tagName)).not.toBe('BODY');

test('a poll moves between browsers and tabs, with one collector and every vote', async ({
  person,
}, info) => {
  const folder = info.outputPath();
  const first = await person({ path: '/#/tallies/poll' });
  await load(first, 'Load the public key', ofKey('public-key'));
  await first.getByLabel('Question').fill('Where?');
  await first.getByLabel('Options').fill('Lisbon\nOslo');
  await first.getByRole('radio', { name: 'Anyone with the link' }).check();
  await press(first, 'Create the poll');
  await sees(first, 'entries arrive here by themselves');
  const link = await first.getByLabel('Link for everyone').inputValue();

  const voters = await person();
  async function vote(name, outcome = 'Your vote is in') {
    await voters.goto('about:blank');
    await voters.goto(link);
    await voters.getByRole('radio', { name: 'Oslo' }).check();
    await voters.getByLabel('Your name').fill(name);
    await press(voters, 'Send my vote');
    await sees(voters, outcome);
  }
  await vote('Ann');
  const early = await download(first, 'Download a copy', folder);
  await vote('Bo');

  const second = await person();
  await load(second, 'Not sure what a file is?', early);
  await glance(second, 'copy-offer');
  await press(second, 'Carry on with it here');
  await sees(first, 'This one has stopped collecting. The other has the entries');
  await sees(second, 'entries arrive here by themselves');
  await sees(second, '2 entries so far');
  await look(first, 'moved');
  await vote('Cy');

  const tab = await second.context().newPage();
  await tab.goto(second.url());
  await sees(second, 'This tally is open in another tab');
  await sees(tab, 'entries arrive here by themselves');
  await vote('Di');
  await tab.close();
  await sees(second, '4 entries so far');
  second.once('dialog', (dialog) => dialog.accept());
  await press(second, 'Leave out Di');
  await sees(second, '3 entries so far');
  await hasFocus(second);
  await glance(second, 'collecting');

  // A third browser gets the unpacked files while the collector is away.
  const zip = unzipSync(readFileSync(await download(second, 'Download a copy', folder)));
  for (const [name, bytes] of Object.entries(zip)) writeFileSync(join(folder, name), bytes);
  await vote('Ed');
  const inbox = second.url();
  await second.goto('about:blank');
  const third = await person();
  await load(third, 'Not sure', ...Object.keys(zip).map((name) => join(folder, name)));
  await press(third, 'Carry on with it here');
  await sees(third, '3 entries so far');
  await glance(third, 'waiting');
  await press(third, 'Collect here without it');
  await sees(third, 'entries arrive here by themselves');
  await second.goto(inbox);
  await sees(second, 'The other has the entries');
  await sees(third, '4 entries so far');

  await press(third, 'Close the poll…');
  await press(third, 'Close it for good');
  await sees(third, '0 of the 2 parts');
  await expect(third.getByRole('heading', { level: 1 })).toBeFocused();
  await vote('Ann', 'This changes nothing for your earlier vote');

  await first.goto('/#/tallies');
  await load(first, 'Carry on with', await download(third, 'Download a copy', folder));
  await sees(third, 'The other has the entries');
  await resize(first, { width: 360, height: 740 });
  await press(first, 'I hold a share myself');
  await expect(first.getByText('Load your share')).toBeInViewport();
  for (const index of [1, 2]) {
    if (index > 1) await press(first, 'Change your share');
    await load(first, 'Load your share', ofKey(`share-${index}.secret`));
    await press(first, 'I have no record');
    await first.getByText('Someone has lost their share').click();
    for (const other of index > 1 ? [3] : [2, 3]) {
      await first.getByLabel(`Go without Holder ${other}`).check();
    }
    await press(first, 'Decrypt share');
    await sees(first, index > 1 ? '4 took part' : '1 of the 2 parts');
    await hasFocus(first);
  }

  await voters.goto('/#/record');
  await load(voters, 'Load the record', await download(first, 'Download the record', folder));
  await sees(voters, /Counted: .* is in this record/);
  await expect(voters.getByText('Not counted')).toHaveCount(1);
});

test('a table that is too wide for a phone shows every figure whole', async ({ person }) => {
  const page = await person({ path: '/#/record' });
  await load(page, 'Load the record', join(root, 'fixtures', 'tally', 'groups-record.json'));
  await expect(page.getByRole('row', { name: 'y (Withheld) fewer than 3' })).toBeVisible();
  await resize(page, { width: 300, height: 740 });
  const table = page.locator('.table');
  expect(await table.evaluate((frame) => frame.scrollWidth - frame.clientWidth)).toBe(0);
  await expect(table).toHaveClass(/stacked/);
  await glance(page, 'stacked');
});

test('only the link that was copied last says so, and not for long', async ({ person }) => {
  const page = await person({ path: '/#/tallies' });
  await page.context().grantPermissions(['clipboard-write']);
  await load(page, 'Carry on with', join(root, 'fixtures', 'tally', 'copy.secret.zip'));
  await press(page, 'Collect here without it');
  await sees(page, 'entries arrive here by themselves');
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  for (const name of ['Ann', 'Bo']) await press(page, `Copy link for ${name}`);
  const marked = page.getByRole('listitem').filter({ hasText: 'Copied.' });
  await expect(marked).toHaveText([/^Bo/]);
  await page.clock.runFor(5000);
  await expect(marked).toHaveCount(0);
});
