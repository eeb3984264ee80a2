import { join } from 'node:path';
import { expect } from '@playwright/test';
import { SAMPLES } from '../src/testing/samples.ts';
import { look, test } from './people.ts';
import { load, press } from './steps.ts';

const sample = (name) => join(SAMPLES, `${name}.json`);

test('a reveal keeps its parts and its link over a reload', async ({ person }) => {
  const asker = await person({ path: '/#/reveal' });
  await load(asker, 'Load the public key', sample('public-key'));
  await load(asker, 'Load the encrypted total', sample('ciphertext'));
  await load(
    asker,
    "Load the holders' parts",
    sample('ciphertext-part-1'),
    sample('share-3.secret'),
  );
  await expect(asker.getByText('this is a secret key share')).toBeVisible();
  await asker.getByText('Ask by link').click();
  await asker.getByLabel('Your name').fill('Ada');
  await press(asker, 'Make a decryption link');
  const link = await asker.getByLabel('Decryption link').inputValue();
  const holder = await person({ path: link });
  await load(holder, 'Load your share', sample('share-2.secret'));

  await asker.reload();
  await expect(asker.getByText('The part from Holder 1 is good.')).toBeVisible();
  await expect(asker.getByText('this is a secret key share')).toHaveCount(0);
  await expect(asker.getByLabel('Decryption link')).toHaveValue(link);
  await expect(asker.getByText('It is open in 1 other browser')).toBeVisible();
  await press(holder, 'Decrypt share');
  await expect(holder.getByText('Delivered. The')).toBeVisible();
  await expect(asker.getByLabel('The revealed total')).toHaveText('73');
  await look(asker, 'reveal-reloaded');
});

test('a part made while the asker is away is delivered when they are back', async ({ person }) => {
  const asker = await person({ path: '/#/reveal' });
  await load(asker, 'Load the public key', sample('public-key'));
  await load(asker, 'Load the encrypted total', sample('ciphertext'));
  await asker.getByText('Ask by link').click();
  await asker.getByLabel('Your name').fill('Ada');
  await press(asker, 'Make a decryption link');
  const holder = await person({ path: await asker.getByLabel('Decryption link').inputValue() });
  await load(holder, 'Load your share', sample('share-2.secret'));

  await asker.goto('about:blank');
  await press(holder, 'Decrypt share');
  await expect(holder.getByText('Computed, not delivered.')).toBeVisible({ timeout: 100_000 });
  await asker.goBack();
  await expect(holder.getByText('Delivered. The')).toBeVisible();
  await expect(asker.getByText('The part from Holder 2 is good.')).toBeVisible();
});

test('a check-up keeps its answers and its link over Back, Forward and a reload', async ({
  person,
}) => {
  const asker = await person();
  await asker.getByRole('link', { name: 'check who still has their share' }).click();
  await load(asker, 'Load the public key', sample('public-key'));
  await press(asker, 'Start a check-up');
  await asker.getByLabel('Your name').fill('Olga');
  await press(asker, 'Make a check-up link');
  const link = await asker.getByLabel('Check-up link').inputValue();
  await asker.goBack();
  await asker.getByRole('link', { name: 'Create a key' }).waitFor();
  await asker.goForward();
  await expect(asker.getByLabel('Check-up link')).toHaveValue(link);

  const holder = await person({ path: link });
  await load(holder, 'Load your share', sample('share-1.secret'));
  await expect(holder.getByText('The asker has checked your answer')).toBeVisible();
  await expect(asker.getByText('1 of 3 holders has proved')).toBeVisible();
  await asker.reload();
  await expect(asker.getByText('1 of 3 holders has proved')).toBeVisible();
  await expect(asker.getByLabel('Check-up link')).toHaveValue(link);

  await press(asker, 'Start again');
  await press(asker, 'Start a check-up');
  await expect(asker.getByRole('button', { name: 'Make a check-up link' })).toBeVisible();
});
