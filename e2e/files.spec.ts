import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { root } from '../scripts/paths.mjs';
import { holdAfter, look, test } from './people.ts';
import { download, encrypt, load, press } from './steps.ts';

const sample = (name) => join(root, 'fixtures', 'v1', `${name}.json`);

function altered(info, name, change) {
  const path = info.outputPath(`altered-${name}.json`);
  writeFileSync(path, change(readFileSync(sample(name), 'utf8')));
  return path;
}

const oneDigitOff = (field) => (text) =>
  text.replace(
    new RegExp(`("${field}": \\[?\\s*"\\d{9})(\\d)`),
    (_, head, digit) => head + ((Number(digit) + 1) % 10),
  );

async function openReveal(page, request) {
  await page.goto('/#/reveal');
  await load(page, 'Load the public key', sample('public-key'));
  await load(page, 'Load the encrypted total', request);
}

test('the home page says what any file is, whether it is secret, and what to do with it', async ({
  person,
}, info) => {
  const page = await person();
  const cases = [
    ['public-key', 'A public key', 'Not secret', 'Encrypt with this key'],
    ['transcript', 'The transcript of a key ceremony', 'Not secret', 'Keep it as the record'],
    ['ciphertext', 'An encrypted number', 'Not secret', 'Ask the holders to reveal it'],
    ['list', 'encrypted numbers', 'Not secret', 'Add it to others'],
    [
      'ciphertext-part-2',
      'A decryption share from holder 2',
      'Not secret',
      'Combine it with others',
    ],
    ['share-3.secret', 'The key share of Holder 3', 'Secret', 'never send it to anyone'],
  ];
  for (const [name, title, secrecy, advice] of cases) {
    await load(page, 'Not sure what a file is?', sample(name));
    const report = page.getByRole('region', { name: title });
    await expect(report.getByText(secrecy, { exact: true })).toBeVisible();
    await expect(report).toContainText(advice);
  }
  await look(page, 'identify');
  const extracted = await download(page, 'Download its public key', info.outputPath());
  expect(JSON.parse(readFileSync(extracted, 'utf8'))).toEqual(
    JSON.parse(readFileSync(sample('public-key'), 'utf8')),
  );

  const dataTransfer = await page.evaluateHandle(
    (key) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(['%PDF-1.7'], 'minutes.pdf'));
      transfer.items.add(new File([key.slice(0, 999)], 'cut.json'));
      transfer.items.add(new File([key.replace('"version": 1', '"version": 99')], 'newer.json'));
      transfer.items.add(new File([new Uint8Array(70e6)], 'film.mp4'));
      return transfer;
    },
    readFileSync(sample('public-key'), 'utf8'),
  );
  await page.getByRole('heading', { level: 1 }).dispatchEvent('drop', { dataTransfer });
  await expect(page.getByRole('alert')).toHaveText([
    /^minutes.pdf: .*not a Keymoot file/,
    /^cut.json: .*damaged or cut short/,
    /^newer.json: .*newer version/,
    /^film.mp4: .*too large/,
  ]);
});

test("another key's share, a damaged share and a public key each get their own message", async ({
  person,
}, info) => {
  const page = await person({ path: '/#/decrypt' });
  await load(page, 'Load the request', sample('ciphertext'));
  await load(page, 'Load your share', sample('public-key'));
  await expect(page.getByRole('alert')).toContainText('this is a public key');
  await load(page, 'Load your share', altered(info, 'share-1.secret', oneDigitOff('share')));
  await expect(page.getByRole('alert')).toContainText('The share is damaged');
  await load(page, 'Load your share', sample('../tallies-key/share-1.secret'));
  await expect(page.getByRole('alert')).toContainText('belongs to another key');
  await expect(page.getByRole('button', { name: 'Decrypt share' })).toHaveCount(0);
});

test('a repeated part counts once, a bad one is named, and no number shows early', async ({
  person,
}, info) => {
  const [asker, holder] = [
    await person({ path: '/#/encrypt' }),
    await person({ path: '/#/decrypt' }),
  ];
  await load(asker, 'Load the public key', sample('public-key'));
  await asker.getByLabel('A whole number').fill('1,234');
  await press(asker, 'Encrypt');
  await expect(asker.getByRole('alert')).toContainText('comma');
  for (const value of ['80', '-7']) await encrypt(asker, value);
  await press(asker, 'Add them up');
  const total = await download(asker, 'Download the total', info.outputPath());
  await press(asker, 'Ask the holders to reveal it');

  await load(holder, 'Load the request', total);
  const partOf = async (index) => {
    await load(holder, 'Load your share', sample(`share-${index}.secret`));
    await press(holder, 'Decrypt share');
    const part = await download(holder, 'Download my part', info.outputPath());
    await press(holder, 'Change your share');
    return part;
  };
  const [first, third] = [await partOf(1), await partOf(3)];
  const forged = info.outputPath('forged.json');
  writeFileSync(forged, oneDigitOff('values')(readFileSync(third, 'utf8')));

  await load(asker, "Load the holders' parts", first, first, sample('ciphertext-part-2'), forged);
  await expect(asker.getByText('Holder 1 has already been counted.')).toBeVisible();
  await expect(asker.getByRole('alert')).toHaveText([
    /Holder 2 answers another request/,
    /Holder 3 fails its proof/,
  ]);
  await expect(asker.getByText('one more needed')).toBeVisible();
  await expect(asker.getByLabel('The revealed total')).toHaveCount(0);
  await load(asker, "Load the holders' parts", third);
  await expect(asker.getByLabel('The revealed total')).toHaveText('73');
});

test('a part that does not reach the asker is called undelivered, and can be sent as a file', async ({
  person,
}, info) => {
  const asker = await person();
  const holder = await person({ prepare: holdAfter(1e9) });
  await openReveal(asker, sample('ciphertext'));
  await asker.getByText('Ask by link').click();
  await asker.getByLabel('Your name').fill('Ada');
  await press(asker, 'Make a decryption link');
  await holder.goto(await asker.getByLabel('Decryption link').inputValue());
  await load(holder, 'Load your share', sample('share-2.secret'));
  await holder.evaluate(() => window.holdNow());
  await press(holder, 'Decrypt share');
  await expect(holder.getByText('Sending your part…')).toBeVisible();
  await press(asker, 'Close the link');
  await expect(holder.getByRole('alert')).toContainText('Computed, not delivered.');
  await load(
    asker,
    "Load the holders' parts",
    await download(holder, 'Download my part', info.outputPath()),
  );
  await expect(asker.getByText('The part from Holder 2 is good.')).toBeVisible();
});
