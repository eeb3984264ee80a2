import { readFileSync } from 'node:fs';
import { chromium, expect } from '@playwright/test';
import { shellLaunchOptions } from '../scripts/browser.ts';
import { holdAfter, look, test } from './people.ts';
import {
  acceptAll,
  downloadRehearsalShare,
  encrypt,
  enter,
  host,
  keyMade,
  knock,
  press,
} from './steps.ts';

test('a room can be opened by keyboard alone', async ({ person }) => {
  const page = await person();
  await expect(page.getByRole('heading', { level: 1 })).toBeFocused();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'Create a key' })).toBeFocused();
  await page.keyboard.press('Tab');
  await page.keyboard.type('Ada');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'Lobby' })).toBeFocused();
});

test('a stranger is removed, the seat goes to whoever waits, and the link then expires', async ({
  person,
}) => {
  const [ada, ben, stranger, cy] = [await person(), await person(), await person(), await person()];
  const link = await host(ada, 'Ada');
  await enter(ben, link, 'Ben');
  await enter(stranger, link, 'Stranger');
  await knock(cy, link, 'Cy');
  await expect(cy.getByRole('heading', { name: 'This room is full' })).toBeVisible();
  await look(cy, 'full');
  await acceptAll([ben]);
  await expect(ada.getByText('Accepted')).toHaveCount(1);
  const words = await ben.getByRole('list', { name: 'Safety words' }).textContent();
  await expect(ben.getByRole('button', { name: /Remove/ })).toHaveCount(0);

  await press(ada, 'Remove Stranger');
  await expect(stranger.getByRole('alert')).toHaveText('The host has removed you from this room.');
  await expect(cy.getByText('Connected to Ada and Ben')).toBeVisible();
  await expect(ben.getByRole('list', { name: 'Safety words' })).not.toHaveText(words);
  await expect(ada.getByText('Accepted')).toHaveCount(0);

  for (const page of [ada, ben, cy]) await page.close();
  await press(stranger, 'Try again');
  await knock(stranger, link, 'Stranger');
  await expect(stranger.getByRole('alert')).toContainText('This link has expired');
  await look(stranger, 'expired');
  await stranger.goto(link.slice(0, -3));
  await expect(stranger.getByRole('alert')).toContainText('This link is cut short');
});

test('when the host leaves in mid-ceremony the rest are told, and start again with FMA off', async ({
  person,
}) => {
  // On x64, V8 can be made to stop fusing, which only the known-answer test notices.
  const options = shellLaunchOptions();
  const from = await chromium.launch({
    ...options,
    args: [...options.args, '--js-flags=--no-enable-fma3'],
  });
  const address = (link) =>
    process.arch === 'x64' ? link : link.replace('/#', '/?kernel=extmul#');
  const countWakeLocks = (page) =>
    page.addInitScript(() => {
      window.locks = 0;
      navigator.wakeLock.request = async () => {
        window.locks++;
        return { release: async () => window.locks-- };
      };
    });
  const ada = await person({ from, prepare: holdAfter(300_000) });
  const ben = await person({ from, prepare: countWakeLocks });
  const cy = await person({ from });
  ada.on('dialog', (dialog) => dialog.accept());
  const link = address(await host(ada, 'Ada'));
  await enter(ben, link, 'Ben');
  await enter(cy, link, 'Cy');
  await acceptAll([ada, ben, cy]);
  await expect(ben.getByRole('status')).toHaveText('Searching for two secret primes');
  expect(await ben.evaluate(() => window.locks)).toBe(1);

  await ada.goto('about:blank');
  for (const page of [ben, cy]) {
    await expect(page.getByRole('alert')).toContainText('Ada (holder 1) left during the ceremony.');
  }
  await look(ben, 'setback');
  const back = await person({ from });
  await knock(back, link, 'Ada');
  await press(ben, 'Give them the seat');
  await acceptAll([ben, cy, back]);
  for (const page of [ben, cy, back]) expect((await keyMade(page)).kernel).toBe('extmul');
  await expect(back.getByTestId('fingerprint')).toHaveText(
    await ben.getByTestId('fingerprint').textContent(),
  );
  await expect(back.getByText('Any 2 of Ben, Cy and Ada')).toBeVisible();
  expect(await ben.evaluate(() => window.locks)).toBe(0);
  await from.close();
});

test('one person rehearses, and plays the holders to reveal a total', async ({ person }, info) => {
  const page = await person();
  await page.getByRole('link', { name: 'Try it alone' }).click();
  await expect(page.getByRole('status')).toHaveText('Searching for two secret primes');
  expect(await page.evaluate(() => indexedDB.databases())).toHaveLength(3);
  await keyMade(page);
  await expect(page.getByText('This is a rehearsal key.')).toBeVisible();
  const share = JSON.parse(
    readFileSync(await downloadRehearsalShare(page, 2, info.outputPath()), 'utf8'),
  );
  expect([share.index, share.publicKey.rehearsal]).toEqual([2, true]);
  await expect
    .poll(() => page.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name)))
    .toEqual(['keymoot-tallies']);
  await look(page, 'rehearsed');

  expect(share.publicKey.purpose).toBe('tallies');
  await page.getByRole('link', { name: 'try encrypting numbers instead' }).click();
  await page.getByRole('link', { name: 'try a poll or a sum instead' }).waitFor({ timeout: 0 });
  await expect(page.getByRole('button', { name: 'Run a poll' })).toHaveCount(0);
  await press(page, 'Encrypt numbers with this key');
  for (const value of ['14', '0', '27']) await encrypt(page, value);
  await press(page, 'Add them up');
  await press(page, 'Ask the holders to reveal it');
  await press(page, 'Decrypt share as Holder 3');
  await expect(page.getByText('one more needed')).toBeVisible();
  await press(page, 'Decrypt share as Holder 2');
  await expect(page.getByLabel('The revealed total')).toHaveText('41');
});

test('the app refuses to run over plain http', async ({ person }) => {
  const prepare = (page) =>
    page.addInitScript(() => Object.defineProperty(window, 'isSecureContext', { value: false }));
  const page = await person({ prepare, path: '/#/new' });
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('This address is not secure');
  await expect(page.getByRole('button')).toHaveCount(0);
});
