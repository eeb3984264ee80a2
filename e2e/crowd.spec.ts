import { expect } from '@playwright/test';
import { look, test } from './people.ts';
import { acceptAll, downloadShare, enter, keyMade, load, press } from './steps.ts';

test('a browser coordinates three holders, one of them in its own second tab', async ({
  person,
}, info) => {
  const hal = await person({ path: '/#/new' });
  await hal.getByLabel('Your name').fill('Hal');
  await hal.getByLabel('Number of holders').selectOption('100');
  await hal.getByLabel('How many must agree').selectOption('60');
  const terms = hal.getByRole('region', { name: 'What a 60-of-100 key of 2048 bits means' });
  await expect(terms).toContainText(/carries everyone's messages: about [\d.]+ GB each way/);
  await expect(terms).toContainText('What the coordinator is trusted with');
  await expect(terms).toContainText(/takes about \d+ minutes/);

  await hal.getByLabel('Number of holders').selectOption('3');
  await hal.getByText('For experts').click();
  await hal.getByRole('radio', { name: 'Through me, as coordinator' }).check();
  await press(hal, 'Open a room');
  const link = await hal.getByLabel('Invitation link').inputValue();
  // Hal takes a seat too, in another tab.
  const holders = [await person(), await person(), await hal.context().newPage()];
  for (const [i, name] of ['Ada', 'Ben', 'Hal'].entries()) await enter(holders[i], link, name);
  const [ada] = holders;
  await expect(ada.getByText('Hal coordinates, and holds no share.')).toBeVisible();
  const words = (page) => page.getByLabel('Safety words').getByRole('listitem');
  await expect(words(hal)).toHaveCount(12);
  for (const page of holders)
    await expect(words(page)).toHaveText(await words(hal).allTextContents());
  await look(hal, 'crowd-lobby');

  await acceptAll([hal, ...holders]);
  await Promise.all(holders.map(keyMade));
  await expect(hal.getByText('You have no share to save.')).toBeVisible();
  const fingerprint = await hal.getByTestId('fingerprint').textContent();
  for (const page of holders) await expect(page.getByTestId('fingerprint')).toHaveText(fingerprint);

  await load(ada, 'Load your saved share', await downloadShare(ada, info.outputPath()));
  for (const page of [hal, ...holders]) {
    const card = page.getByRole('region', { name: 'Ready: 1 of 3' });
    await expect(card.getByRole('listitem')).toHaveText([
      /Ada.* ready/,
      /still awaited/,
      /still awaited/,
    ]);
  }
});
