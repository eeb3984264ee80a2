import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, firefox } from '@playwright/test';
import { firefoxLaunchOptions } from '../scripts/browser.ts';
import { root } from '../scripts/paths.mjs';
import { unlock } from '../src/formats/locked.ts';
import { sampleSharePath } from '../src/testing/samples.ts';
import { look, resize, test } from './people.ts';
import { filesHolding, profileAt } from './profile.ts';
import {
  acceptAll,
  download,
  downloadShare,
  givePassphrase,
  keyMade,
  load,
  press,
} from './steps.ts';

const inIndexedDb = expect.arrayContaining([expect.stringContaining('IndexedDB')]);

function secretsIn(text) {
  const { share, signingSecret } = JSON.parse(text);
  return [BigInt(share), Buffer.from(signingSecret, 'base64url')];
}

/** Writes a database as the app does, with its entries in clear. */
function store(page, { database, entries }) {
  return page.evaluate(
    async ([name, values]) => {
      const opening = indexedDB.open(name, 1);
      opening.onupgradeneeded = () => {
        const table = opening.result.createObjectStore('entries');
        for (const [key, value] of Object.entries(values))
          table.put(
            Uint8Array.from(atob(value), (letter) => letter.charCodeAt(0)),
            key,
          );
      };
      await new Promise((resolve) => opening.addEventListener('success', resolve));
      opening.result.close();
    },
    [database, entries],
  );
}

/** The keys that this browser's entries are sealed under. */
async function sealingKeys(page) {
  const files = await page.evaluate(async () => {
    const handles = await Array.fromAsync((await navigator.storage.getDirectory()).values());
    const read = async (file) => [...new Uint8Array(await (await file.getFile()).arrayBuffer())];
    return Promise.all(handles.map(read));
  });
  const bytes = Buffer.from(files.flat());
  return Array.from({ length: bytes.length / 64 }, (_, i) =>
    bytes.subarray(64 * i + 32, 64 * i + 64),
  ).filter((key) => key.some(Boolean));
}

test('a share that the first release kept is sealed, saved whole from the home page, and erased', async ({
  person,
}, info) => {
  const folder = info.outputPath('profile');
  const from = profileAt(folder);
  const seat = JSON.parse(readFileSync(join(root, 'fixtures', 'browser', 'seat.json'), 'utf8'));
  const [, kept] = Object.entries(seat.entries).find(([name]) => name.startsWith('share-'));
  const original = Buffer.from(kept, 'base64').toString();
  const secrets = secretsIn(original);

  await test.step('the search finds it in clear, in a log and in a compressed table', async () => {
    const page = await person({ from, path: '/icon.svg' });
    await store(page, seat);
    for (const secret of secrets) expect(filesHolding(folder, [secret])).toEqual(inIndexedDb);
    // Deleting any database makes Chromium turn its log into a table.
    await store(page, { database: 'other', entries: {} });
    await page.evaluate(
      () =>
        new Promise((resolve) =>
          indexedDB.deleteDatabase('other').addEventListener('success', resolve),
        ),
    );
    await page.context().close();
    expect(filesHolding(folder, [secrets[0]])).toContainEqual(expect.stringMatching(/\.ldb$/));
  });

  let keys = [];
  await test.step('the first visit seals it', async () => {
    const page = await person({ from });
    await expect(page.getByText('This browser holds the share of Ada')).toBeVisible();
    keys = await sealingKeys(page);
    await page.context().close();
    expect(filesHolding(folder, secrets)).toEqual([]);
    expect(keys).toHaveLength(5);
    for (const key of keys) expect(filesHolding(folder, [key])).toHaveLength(1);
  });

  await test.step('without its sealing key it is not passed over in silence', async () => {
    const page = await person({ from, path: '/icon.svg' });
    const rename = (names) =>
      page.evaluate(async ([before, after]) => {
        await (await (await navigator.storage.getDirectory()).getFileHandle(before)).move(after);
      }, names);
    const names = [`${seat.database}.keys`, 'elsewhere'];
    await rename(names);
    await page.goto('/');
    await expect(page.getByText('holds a share that it cannot read')).toBeVisible();
    await rename(names.reverse());
    await page.context().close();
  });

  await test.step('nothing erases it but loading its file back', async () => {
    const prepare = (page) =>
      page.addInitScript(() => {
        navigator.storage.persist = async () => {
          window.asked = true;
          return false;
        };
      });
    const page = await person({ from, prepare });
    await expect(page.getByText('has not promised to keep your share')).toBeVisible();
    expect(await page.evaluate(() => window.asked)).toBe(true);
    await expect(page.getByRole('button', { name: /Erase/ })).toHaveCount(0);
    await look(page, 'kept');
    await resize(page, { width: 360, height: 740 });
    const field = page.getByLabel('New passphrase');
    const isCutOff = (box) =>
      box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight;
    const passphrase = await field.inputValue();
    await field.fill(Array(6).fill('mushroom').join('-'));
    expect(await field.evaluate(isCutOff)).toBe(false);
    await field.fill(passphrase);

    const path = await download(page, 'Download my share', info.outputPath());
    await expect(field).toHaveCount(0);
    await look(page, 'downloaded');
    const opened = await unlock(new File([readFileSync(path)], 'share'), passphrase);
    expect(await opened.text()).toBe(original);

    await load(page, 'Load your saved share', sampleSharePath(1));
    await expect(page.getByRole('alert')).toContainText('This share belongs to another key.');
    await load(page, 'Load your saved share', path);
    await press(page, 'Cancel');
    await page.reload();
    await load(page, 'Load your saved share', path);
    await givePassphrase(page, passphrase);
    await expect(page.getByText("this browser's copy is erased")).toBeVisible();
    await page.context().close();
    expect(filesHolding(folder, [...secrets, ...keys, passphrase])).toEqual([]);
  });
});

test('a reshare leaves no secret in a profile, no old share in use, and no false word after a reload', async ({
  person,
  browser,
}, info) => {
  const options = firefoxLaunchOptions();
  const firefoxUserPrefs = {
    ...options?.firefoxUserPrefs,
    'browser.privatebrowsing.autostart': true,
  };
  const inPrivate = options && (await firefox.launch({ ...options, firefoxUserPrefs }));
  try {
    const folder = info.outputPath('profile');
    const ada = await person({ path: '/#/renew' });
    const otherTab = await ada.context().newPage();
    await otherTab.goto('/#/renew');
    for (const page of [otherTab, ada]) await load(page, 'Load your share', sampleSharePath(1));
    await ada.getByRole('combobox', { name: 'Holder 2' }).selectOption('absent');
    await ada.getByLabel('New holders').selectOption('1');
    await press(ada, 'Open a room to reshare');
    const path = await ada.getByLabel('Invitation link').inputValue();
    const cy = await person({ from: inPrivate ?? browser, path });
    await load(cy, 'Load your share', sampleSharePath(3));
    await press(cy, 'Join as Holder 3');
    const dee = await person({ from: profileAt(folder), path });
    await dee.getByLabel('Your name').fill('Dee');
    await press(dee, 'Join with no share');
    await acceptAll([ada, cy, dee]);
    for (const page of [ada, cy, dee]) await keyMade(page);
    const save = async (page) => {
      const file = await downloadShare(page, info.outputPath());
      await load(page, 'Load your saved share', file);
      await expect(page.getByText("this browser's copy is erased")).toBeVisible();
      return file;
    };

    await test.step('one who reloads before saving needs no old share', async () => {
      await expect(
        ada.getByText('until you have saved your share, and know that Holder 3 and Dee saved'),
      ).toBeVisible();
      ada.on('dialog', (dialog) => dialog.accept());
      await ada.reload();
      expect(await save(ada)).toMatch(/-epoch-1-share-1\.secret\.json$/);
      await expect(dee.getByRole('heading', { name: 'Ready: 1 of 3' })).toBeVisible();
    });

    await test.step('one who reloads after saving is told that it is saved', async () => {
      await ada.reload();
      await expect(ada.getByRole('heading', { name: 'Your share is saved' })).toBeVisible();
      await expect(ada.getByText('until you know that Holder 3 and Dee saved')).toBeVisible();
      await look(ada, 'finished-early');
    });

    await test.step('the old share is unloaded everywhere, and asked about', async () => {
      await expect(otherTab.getByText('Load your share', { exact: true })).toBeVisible();
      await load(otherTab, 'Load your share', sampleSharePath(1));
      await expect(otherTab.getByRole('alert')).toContainText('This share is superseded');
      const refresh = otherTab.getByRole('button', { name: 'Open a room to refresh' });
      await expect(refresh).toHaveCount(0);
      await look(otherTab, 'superseded');
      await press(otherTab, 'Use the old share anyway');
      await expect(refresh).toBeVisible();
    });

    await test.step('one who has saved and left stays ready for one who reloads', async () => {
      dee.on('dialog', (dialog) => dialog.accept());
      await dee.reload();
      await expect(dee.getByRole('listitem').filter({ hasText: 'Holder 1' })).toContainText(
        'Ready',
      );
    });

    await test.step('a private window saves too', async () => {
      // Playwright reports no download from Firefox.
      await cy.evaluate(() => {
        window.downloading = new Promise((resolve) => {
          URL.createObjectURL = (file) => resolve(file.text()) ?? '#';
          HTMLAnchorElement.prototype.click = () => {};
        });
      });
      await cy.getByLabel('Protect the file with a passphrase').uncheck();
      await press(cy, 'Download my share');
      const file = info.outputPath('private.json');
      writeFileSync(file, await cy.evaluate(() => window.downloading));
      await load(cy, 'Load your saved share', file);
      await expect(cy.getByText("this browser's copy is erased")).toBeVisible();
    });

    await test.step('neither the secrets nor the keys to them are left', async () => {
      const keys = await sealingKeys(dee);
      expect(keys, 'the identity, the share and the last step').toHaveLength(4);
      for (const key of keys) expect(filesHolding(folder, [key])).toHaveLength(1);
      const secrets = secretsIn(readFileSync(await save(dee), 'utf8'));
      await expect(dee.getByText('Everyone has saved a working share')).toBeVisible();
      await dee.context().close();
      expect(filesHolding(folder, [...secrets, ...keys])).toEqual([]);
    });
  } finally {
    await inPrivate?.close();
  }
});
