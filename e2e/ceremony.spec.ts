import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { Invitation } from '../src/net/invitation.ts';
import { openNote } from '../src/net/signalling-messages.ts';
import { factorByPooling } from '../src/testing/pooling.ts';
import { holdAfter, look, test } from './people.ts';
import {
  acceptAll,
  download,
  downloadShare,
  encrypt,
  enter,
  host,
  keyMade,
  knock,
  load,
  press,
} from './steps.ts';

/** Records every frame between a page and the server, and every HTTP request. */
function watchServer(traffic) {
  return (page) => {
    page.on('request', (request) => traffic.requests.push(request));
    page.on('websocket', (socket) => {
      const line = { sent: [], received: [] };
      traffic.lines.push(line);
      socket.on('framesent', ({ payload }) => line.sent.push(JSON.parse(payload)));
      socket.on('framereceived', ({ payload }) => line.received.push(JSON.parse(payload)));
    });
  };
}

async function expectOnlySignalling({ requests, lines }, link) {
  const invitation = Invitation.parse(link);
  const secret = link.split('/').at(-1).slice(0, 20);
  for (const request of requests) {
    expect([request.method(), request.postData()]).toEqual(['GET', null]);
    expect(new URL(request.url()).search).toBe('');
  }
  const kinds = new Set();
  for (const { sent, received } of lines) {
    const [join, ...relays] = sent.filter(({ type }) => type !== 'ping');
    const create = expect.any(Boolean);
    expect(join).toEqual({ type: 'join', room: invitation.roomId, create, spoke: false });
    expect(JSON.stringify(sent)).not.toContain(secret);
    expect(JSON.stringify(sent).length).toBeLessThan(40_000);
    for (const { to, sealed } of relays) {
      expect(Buffer.from(sealed, 'base64url').toString('latin1')).not.toMatch(
        /Adaeze|candidate|ice-ufrag/,
      );
      const { note } = await openNote(invitation, { from: received[0].self, to }, sealed);
      kinds.add(note.signal?.type ?? note.kind);
    }
  }
  // Whether a link is seen to break as a page closes is a matter of timing.
  kinds.delete('broken');
  expect([...kinds].sort()).toEqual(['answer', 'candidate', 'hello', 'offer', 'verdict']);
}

test('three people make a 2048-bit key, and later reveal a total from the files alone', async ({
  person,
}, info) => {
  const folder = info.outputPath();
  const traffic = { requests: [], lines: [] };
  const prepare = watchServer(traffic);
  const ada = await person({ prepare });
  const ben = await person({ prepare });
  // Held early in the search, before luck could end it, so that its screen can be read.
  const cy = await person({
    prepare: (page) => Promise.all([prepare(page), holdAfter(250_000)(page)]),
  });
  const everyone = [ada, ben, cy];
  const shares = [];
  let link = '';
  let publicKey = '';
  let total = '';

  await test.step('invite, and see the terms before agreeing', async () => {
    await look(ada, 'home');
    link = await host(ada, 'Adaeze', { purpose: 'general' });
    await expect(ada.getByText('This link works on this computer only.')).toBeVisible();
    await expect(ada.getByRole('img', { name: 'The link as a QR code' })).toBeVisible();
    await ada.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await press(ada, 'Copy link');
    await expect(ada.getByText('Copied.')).toBeVisible();
    expect(await ada.evaluate(() => navigator.clipboard.readText())).toBe(link);
    await enter(ben, link, 'Ben');
    await look(ada, 'invite');
    await enter(cy, link, 'Cy <b>');

    const terms = cy.getByRole('region', { name: 'What a 2-of-3 key of 2048 bits means' });
    await expect(terms).toContainText('Any 2 of the 3 holders together');
    await expect(terms).toContainText('1 share file. If 2 are lost');
    await expect(terms).toContainText('One holder alone learns nothing');
    await expect(terms).toContainText('It sees no names, shares or numbers');
    await expect(ben.getByText('Connected to Adaeze and Cy <b>')).toBeVisible();
    const words = (page) => page.getByLabel('Safety words').getByRole('listitem');
    await expect(words(ada)).toHaveCount(12);
    for (const page of [ben, cy])
      await expect(words(page)).toHaveText(await words(ada).allTextContents());
  });

  await test.step('nothing starts until the last holder accepts', async () => {
    await acceptAll([ada, ben]);
    await expect(ada.getByText('Waiting for Cy <b> to accept.')).toBeVisible();
    await look(cy, 'lobby');
    await expect(ada.getByRole('heading', { name: 'Lobby' })).toBeVisible();
    await acceptAll([cy]);
  });

  await test.step('the ceremony says whom it waits for, and asks before it is left', async () => {
    await expect(ada.getByRole('status')).toHaveText('Searching for two secret primes');
    await expect(ada.locator('.figures')).toContainText('Waiting forCy <b>');
    await look(ada, 'ceremony');
    const asked = [];
    ada.once('dialog', (dialog) => asked.push(dialog.message()) && dialog.dismiss());
    await ada.getByRole('link', { name: 'Encrypt' }).click();
    await expect.poll(() => asked).toEqual([expect.stringContaining('stops that for everyone')]);
    await expect(ada).toHaveURL(link);

    const late = await person();
    await knock(late, link, 'Dee');
    await expect(
      late.getByRole('heading', { name: 'This room has already started' }),
    ).toBeVisible();
    await late.close();
    await cy.evaluate(() => window.release());
    for (const page of everyone) expect((await keyMade(page)).kernel).toBe('fma');
  });

  await test.step('a holder is ready only after loading the saved share back', async () => {
    const fingerprint = await ada.getByTestId('fingerprint').textContent();
    for (const page of everyone) {
      await expect(page.getByTestId('fingerprint')).toHaveText(fingerprint);
      await expect
        .poll(() => page.workers().filter((worker) => worker.url().includes('seat')))
        .toEqual([]);
      shares.push(await downloadShare(page, folder));
    }
    publicKey = await download(ada, 'Download the public key', folder);
    await expect(ben.getByRole('heading', { name: 'Ready: 0 of 3' })).toBeVisible();

    await load(ada, 'Load your saved share', shares[1]);
    await expect(ada.getByRole('alert')).toContainText(
      'This is the share of Ben (holder 2), not yours.',
    );
    await load(ada, 'Load your saved share', shares[0]);
    await expect(ben.getByRole('heading', { name: 'Ready: 1 of 3' })).toBeVisible();
    await expect(ben.getByRole('listitem').filter({ hasText: 'Adaeze' })).toContainText('Ready');
    await look(ben, 'save');
    await load(ben, 'Load your saved share', shares[1]);
    await load(cy, 'Load your saved share', shares[2]);
    for (const page of everyone)
      await expect(page.getByText('Everyone has saved a working share')).toBeVisible();
    await expect(ada.getByText('Your file is now the only copy')).toBeVisible();
    await look(ada, 'saved');
  });

  await test.step('two share files factor N into primes of exact length, and one does not', () => {
    const [first, , third] = shares.map((path) => JSON.parse(readFileSync(path, 'utf8')));
    expect(factorByPooling([first, third], 2048)).toHaveLength(2);
    expect(() => factorByPooling([third], 2048)).toThrow('do not factor');
    expect(first.publicKey.rehearsal).toBe(false);
  });

  await test.step('only signalling crossed the server', () => expectOnlySignalling(traffic, link));

  await test.step('a holder who has saved and reloads is told so', async () => {
    await ben.reload();
    await expect(ben.getByRole('heading', { name: 'Your share is saved' })).toBeVisible();
    await expect(ben.getByText('Everyone has saved a working share')).toBeVisible();
    await look(ben, 'finished');
  });

  await test.step('encrypt and add', async () => {
    for (const page of [ada, ben]) {
      await page.getByRole('link', { name: 'Encrypt', exact: true }).click();
      await load(page, 'Load the public key', publicKey);
    }
    await encrypt(ben, '-27');
    const bens = await download(ben, 'Download Your number -27', folder);
    await encrypt(ada, '100000000000000000000');
    await load(ada, 'Load numbers that others encrypted', bens, bens);
    await expect(ada.getByRole('alert')).toContainText(
      'It is in the list already, and counts once.',
    );
    await press(ada, 'Add them up');
    total = await download(ada, 'Download the total', folder);
    await look(ada, 'encrypt');
    await press(ada, 'Ask the holders to reveal it');
  });

  await test.step('one holder answers by file and one by link', async () => {
    await ben.getByRole('link', { name: 'Decrypt', exact: true }).click();
    await load(ben, 'Load the request', total);
    await load(ben, 'Load your share', shares[1]);
    await expect(ben.getByTestId('request code')).toHaveText(
      await ada.getByTestId('request code').textContent(),
    );
    await look(ben, 'decrypt');
    await press(ben, 'Decrypt share');
    await load(ada, "Load the holders' parts", await download(ben, 'Download my part', folder));
    await expect(ada.getByText('The part from Ben (holder 2) is good.')).toBeVisible();
    await expect(ada.getByText('one more needed')).toBeVisible();
    await expect(ada.getByLabel('The revealed total')).toHaveCount(0);

    await ada.getByText('Ask by link').click();
    await ada.getByLabel('Your name').fill('Adaeze');
    await ada.getByLabel('What this total is').fill('Third-quarter payroll');
    await press(ada, 'Make a decryption link');
    await cy.goto(await ada.getByLabel('Decryption link').inputValue());
    await expect(cy.getByText('Third-quarter payroll')).toBeVisible();
    await load(cy, 'Load your share', shares[2]);
    await press(cy, 'Decrypt share');
    await expect(cy.getByText('Delivered. The')).toBeVisible();
    await expect(ada.getByLabel('The revealed total')).toHaveText('99999999999999999973');
    await look(cy, 'answer');
    await look(ada, 'reveal');
  });
});
