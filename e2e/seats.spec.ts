import { expect } from '@playwright/test';
import { SAMPLES } from '../src/testing/samples.ts';
import { test as base, look } from './people.ts';
import { enter, host, knock, load, press } from './steps.ts';
import { withTerminals } from './terminal.ts';

const test = withTerminals(base);

test("a namesake waits outside until the host gives them an absent holder's seat", async ({
  person,
}) => {
  const [ada, ben, other] = [await person(), await person(), await person()];
  const link = await host(ada, 'Ada');
  await enter(ben, link, 'Ben');
  await ben.goto('about:blank');
  await knock(other, link, 'b\u0435n');
  await expect(other.getByRole('heading', { level: 1 })).toHaveText('That name has a seat already');
  await expect(ada.getByText('While Ben is away, someone on another device')).toBeVisible();
  await look(ada, 'namesake-host');

  await ben.goto(link);
  await expect(ben.getByText('Connected to Ada')).toBeVisible();
  await expect(ada.getByText('They get no seat')).toBeVisible();
  await ben.goto('about:blank');
  await press(ada, 'Give them the seat');
  await expect(other.getByText('Connected to Ada')).toBeVisible();

  await ben.goto(link);
  await look(ben, 'namesake');
  await press(ben, 'Join under another name');
  await ben.getByLabel('Your name').fill('Ben K');
  await press(ben, 'Join');
  await expect(ada.getByRole('heading', { name: 'Holders: 3 of 3' })).toBeVisible();
});

test('a terminal that is killed has its seat back, and only a person gives it to another', async ({
  keymoot,
  baseURL,
}) => {
  const hosting = ['host', baseURL, '--parties', '3', '--threshold', '2', '--name', 'Ada'];
  const ada = keymoot([...hosting, '--out', 'ada', '--no-passphrase'], { terminal: true });
  const [link] = await ada.shows(/http\S+#\/room\/[\w-]+/);
  const join = (home) => keymoot(['join', link, '--name', 'Ben', '--out', home, '--yes'], { home });

  const first = join('ben');
  await first.shows(/Holders, 2 of 3/);
  first.kill();
  await ada.shows(/Out of reach: Ben/);
  const second = join('ben');
  await second.shows(/Holders, 2 of 3: Ada and Ben/);

  second.kill();
  const anew = join('elsewhere');
  await anew.shows(/That name has a seat already/);
  await ada.shows(/Give them the seat of Ben\? \[y\/N]/);
  ada.type('y');
  await anew.shows(/Holders, 2 of 3: Ada and Ben/);
});

test("a share of another set than the host's is refused for what it is", async ({ person }) => {
  const [ada, ben] = [await person({ path: '/#/renew' }), await person()];
  await load(ada, 'Load your share', `${SAMPLES}/share-1.secret.json`);
  await press(ada, 'Open a room to refresh');
  await expect(ada.getByText('Kept for Holder 2, who stays, and brings share 2')).toBeVisible();
  await ben.goto(await ada.getByLabel('Invitation link').inputValue());
  await load(ben, 'Load your share', `${SAMPLES}/../custody/share-2.secret.json`);
  await press(ben, 'Join as Holder 2');
  await expect(ben.getByRole('heading', { level: 1 })).toHaveText(
    'Your share does not fit this room',
  );
});
