import { join } from 'node:path';
import { expect } from '@playwright/test';
import { root } from '../scripts/paths.mjs';
import { look, test } from './people.ts';
import { acceptAll, download, enter, host, load, press } from './steps.ts';

/** This person's browser runs altered code, which misnames one of its messages. */
const alterCode = (page) =>
  page.context().route('**/*.js', async (route) => {
    const response = await route.fetch();
    const body = (await response.text()).replace(/(["'`])trial division\1/, '"trial by fire"');
    await route.fulfill({ response, body });
  });

test('a holder who runs altered code is named, with evidence, and removed', async ({
  person,
}, info) => {
  const [ada, ben] = [await person(), await person()];
  const cy = await person({ prepare: alterCode });
  const link = await host(ada, 'Ada');
  await enter(ben, link, 'Ben');
  await enter(cy, link, 'Cy');
  await acceptAll([ada, ben, cy]);
  for (const page of [ada, ben]) {
    await expect(page.getByRole('alert')).toContainText(
      /^Cy \(holder 3\) sent something .*"trial division"/,
    );
  }
  await look(ben, 'blame');
  const evidence = await download(ben, 'Download the evidence', info.outputDir);
  await press(ben, 'Remove Cy');
  await expect(ada.getByText('Waiting for 1 more holder')).toBeVisible();

  const outsider = await person();
  const transcript = join(root, 'fixtures', 'cheaters', 'transcript.json');
  await load(outsider, 'Not sure what a file is?', evidence, transcript);
  await expect(outsider.getByRole('heading', { name: 'Evidence against Cy' })).toBeVisible();
  await expect(outsider.getByText('1 of 2 ceremonies kept, after 1 restart')).toBeVisible();
  await look(outsider, 'evidence');
});

test('audited mode gives its odds and its cost, and a guest sees them before accepting', async ({
  person,
}) => {
  const [ada, ben] = [await person(), await person()];
  await ada.getByRole('link', { name: 'Create a key' }).click();
  await ada.getByLabel('Your name').fill('Ada');
  await ada.getByText('Stronger protection').click();
  await ada.getByLabel('Audit for cheating').selectOption('3');
  await expect(ada.getByText(/1 time in 3 .* It takes about \d+ times as long/)).toBeVisible();
  await look(ada, 'create-audited');
  await press(ada, 'Open a room');
  await enter(ben, await ada.getByLabel('Invitation link').inputValue(), 'Ben');
  await expect(ben.getByText(/Cheating goes unseen 1 time in 3/)).toBeVisible();
});
