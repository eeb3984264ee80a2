import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadKey } from '../formats/load.ts';
import { keyAt } from '../keys/epochs.ts';
import { SAMPLES, sample } from '../testing/samples.ts';
import { memoryStore } from './store.ts';
import { supersedeEarlier, whySuperseded } from './superseded.ts';

const first = await loadKey(sample('public-key.json'));
const third = await loadKey(
  new File([readFileSync(join(SAMPLES, '../custody/public-key.json'))], 'key'),
);
const second = keyAt(third, 1);

test('a key supersedes every epoch before it, in whatever order they are seen', async () => {
  const records = memoryStore();
  expect(await whySuperseded(records, first)).toBeUndefined();
  expect(await whySuperseded(records, second)).toBeUndefined();
  expect(await whySuperseded(records, first)).toMatch(/of epoch 0, .* to epoch 1\.$/);
  await supersedeEarlier(records, third);
  expect(await whySuperseded(records, second)).toMatch(/of epoch 1, .* to epoch 2\.$/);
  expect(await whySuperseded(records, first)).toMatch(/of epoch 0, .* to epoch 2\.$/);
  expect(await whySuperseded(records, third)).toBeUndefined();
});

test('another key with the same modulus is not marked', async () => {
  const records = memoryStore();
  await supersedeEarlier(records, third);
  expect(await whySuperseded(records, { ...first, roster: third.roster })).toBeUndefined();
});

test('a device that can store nothing still uses a renewed share', async () => {
  const refuse = () => Promise.reject(new Error('Read only.'));
  expect(await whySuperseded({ get: refuse, set: refuse }, third)).toBeUndefined();
});
