import { join } from 'node:path';
import { expect } from '@playwright/test';
import { root } from '../scripts/paths.mjs';
import { look, test } from './people.ts';
import { download, encrypt, load, press } from './steps.ts';

const sample = (name) => join(root, 'fixtures', `${name}.json`);

/** Holders 1 and 3 answer on the holder's page, and the asker loads their parts. */
async function answer(asker, holder, request, info) {
  await load(holder, 'Load the request', request);
  for (const index of [1, 3]) {
    await load(holder, 'Load your share', sample(`v1/share-${index}.secret`));
    await press(holder, 'Decrypt share');
    const part = await download(holder, 'Download my part', info.outputPath());
    await load(asker, "Load the holders' parts", part);
    await press(holder, 'Change your share');
  }
  await press(holder, 'Change the request');
}

test('decimals add and multiply exactly on the page', async ({ person }, info) => {
  const [asker, holder] = [
    await person({ path: '/#/encrypt' }),
    await person({ path: '/#/decrypt' }),
  ];
  await load(asker, 'Load the public key', sample('v1/public-key'));
  for (const value of ['-80.10', '30.20', '0.00']) await encrypt(asker, value);
  await press(asker, 'Add them up');
  const factor = asker.getByLabel('Multiply the total by');
  await factor.fill('3');
  await press(asker, 'Multiply');
  await expect(asker.getByText('The total times 3 is ready')).toBeVisible();
  await factor.fill('0.5');
  await expect(asker.getByRole('button', { name: 'Download the product' })).toHaveCount(0);
  await press(asker, 'Multiply');
  const product = await download(asker, 'Download the product', info.outputPath());
  await look(asker, 'multiply');
  await press(asker, 'Ask the holders to reveal the product');
  await answer(asker, holder, product, info);
  await expect(asker.getByLabel('The revealed total')).toHaveText('-24.95');
});

test('holders finish multiplying 73 by itself on the page', async ({ person }, info) => {
  const [asker, holder] = [
    await person({ path: '/#/reveal' }),
    await person({ path: '/#/decrypt' }),
  ];
  const request = sample('numbers/masked-product');
  await load(asker, 'Load the public key', sample('v1/public-key'));
  await load(asker, 'Load the encrypted total', request);
  await answer(asker, holder, request, info);
  const product = await download(asker, 'Download the product', info.outputPath());
  await look(asker, 'product-made');
  await press(asker, 'Change the encrypted total');
  await load(asker, 'Load the encrypted total', product);
  await answer(asker, holder, product, info);
  await expect(asker.getByLabel('The revealed total')).toHaveText('5329');
});
