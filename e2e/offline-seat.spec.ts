import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { dist } from '../scripts/paths.mjs';
import { startServer } from '../signaling-server/server.ts';
import { sampleSharePath } from '../src/testing/samples.ts';
import { test as base, look } from './people.ts';
import { filesHolding, profileAt } from './profile.ts';
import { acceptAll, downloadShare, keyMade, load, press } from './steps.ts';
import { sees } from './tally-steps.ts';
import { withTerminals } from './terminal.ts';

/** Gives `fromDisk`, which opens the offline page and lists all that it asks of the network. */
const test = withTerminals(base).extend({
  fromDisk: async ({ browser }, use, info) => {
    const path = info.outputPath('keymoot-offline.html');
    copyFileSync(join(dist, 'app', 'keymoot-offline.html'), path);
    const contexts = [];
    const faults = [];
    await use(async (from = browser) => {
      const context = await from.newContext();
      contexts.push(context);
      const contacts = [];
      context.on('weberror', (error) => faults.push(String(error.error())));
      context.on('request', (one) => /^(file|blob):/.test(one.url()) || faults.push(one.url()));
      context.on('page', (page) => {
        page.on('websocket', (socket) => contacts.push(socket.url()));
        page.on('dialog', (dialog) => dialog.accept());
      });
      await context.exposeFunction('noteLink', () => contacts.push('WebRTC'));
      await context.addInitScript(() => {
        window.RTCPeerConnection = class extends RTCPeerConnection {
          constructor(options) {
            super(options);
            window.noteLink();
          }
        };
      });
      const page = await context.newPage();
      await page.goto(pathToFileURL(path).href);
      return { page, contacts };
    });
    for (const context of contexts) await context.close();
    expect(faults).toEqual([]);
  },
});

async function paste(page, link) {
  await page.getByLabel("The room's link").fill(link);
  await press(page, 'Go to the room');
}

const toForm = (page) => page.getByRole('link', { name: 'Take a seat in a room' }).click();

test('a holder makes a key from disk, through reloads and a restart of the server', async ({
  fromDisk,
  keymoot,
}, info) => {
  // It has no code to give.
  const options = { port: 0, host: '127.0.0.1', appDir: 'no-app' };
  let server = await startServer(options);
  try {
    const terms = '--parties 3 --threshold 2 --yes --name Ada --out ada'.split(' ');
    const ada = keymoot(['host', server.url, ...terms]);
    const [link, fragment] = await ada.shows(/http\S+(#\/room\/[\w-]+)/);
    const profile = info.outputPath('profile');
    const { page, contacts } = await fromDisk(profileAt(profile));
    const home = page.url();

    await test.step('nothing but a pasted link makes it connect', async () => {
      await page.goto(`${home}?server=${server.url}${fragment}`);
      for (const [text, refusal] of [
        [link.slice(0, -1), 'cut short'],
        [fragment, 'lost its start'],
        [link.replace('#/room', '#/hold'), 'not to a room'],
      ]) {
        await paste(page, text);
        await expect(page.getByRole('alert')).toContainText(refusal);
      }
      await look(page, 'paste-link');
      await page.goto(home);
      await toForm(page);
      await paste(page, `Join us at <${link}>.`);
      await page.getByLabel('Your name').fill('Ben');
      expect(contacts).toEqual([]);
    });

    await press(page, 'Join');
    await expect(page.getByLabel('Invitation link')).toHaveValue(link);
    await page.getByText('Trouble?').click();
    await press(page, 'Check my connection');
    await expect(page.getByText('Works', { exact: true })).toHaveCount(3);

    await test.step('alone at a restarted server, it waits for another to open the room', async () => {
      ada.signal('SIGSTOP');
      await server.close();
      server = await startServer({ ...options, port: Number(new URL(link).port) });
      const before = contacts.length;
      await page.reload();
      await expect.poll(() => contacts.length).toBeGreaterThan(before + 1);
      ada.signal('SIGCONT');
      await sees(page, 'Connected to Ada');
    });

    const cy = keymoot(['join', link, '--yes', '--name', 'Cy', '--out', 'cy'], { home: 'cy-home' });
    await acceptAll([page]);
    await keyMade(page);
    const fingerprint = await page.getByTestId('fingerprint').textContent();

    await test.step('neither a reload nor a closed tab loses the share', async () => {
      await page.reload();
      await sees(page, 'Now save your share');
      const other = await page.context().newPage();
      await other.goto(home);
      await sees(other, 'This browser holds the share of Ben');
      await other.close();
    });

    const path = await downloadShare(page, info.outputPath());
    const { share, signingSecret } = JSON.parse(readFileSync(path, 'utf8'));
    const secrets = [BigInt(share), Buffer.from(signingSecret, 'base64url')];
    await load(page, 'Load your saved share', path);
    await sees(page, "this browser's copy is erased");
    for (const { status, stdout } of await Promise.all([ada.ended, cy.ended])) {
      expect([status, stdout]).toEqual([0, expect.stringContaining(fingerprint)]);
    }
    expect(new Set(contacts)).toEqual(
      new Set([`${server.url.replace('http', 'ws')}/signal`, 'WebRTC']),
    );
    await page.context().close();
    expect(filesHolding(profile, secrets)).toEqual([]);
  } finally {
    await server.close();
  }
});

test('a holder joins a refresh from disk, by a link to a static host', async ({
  person,
  fromDisk,
  baseURL,
}) => {
  const host = await person({ path: '/#/renew' });
  await load(host, 'Load your share', sampleSharePath(1));
  await press(host, 'Open a room to refresh');
  const link = await host.getByLabel('Invitation link').inputValue();
  const elsewhere = link.replace(baseURL, 'https://pages.example/keymoot');
  const { page } = await fromDisk();
  await toForm(page);
  await page.getByText('The host named another server').click();
  await page.getByLabel("The server's address").fill(baseURL);
  await paste(page, elsewhere);
  await load(page, 'Load your share', sampleSharePath(3));
  await press(page, 'Join as Holder 3');
  await sees(page, 'Connected to Holder 1');
  await expect(page.getByLabel('Invitation link')).toHaveValue(elsewhere);
});
