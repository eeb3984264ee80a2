// Three browsers in three networks make a key through the nginx and coturn files of deploy/.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { WebSocket } from 'ws';
import { acceptAll, host, keyMade, knock, press } from '../e2e/steps.ts';
import { at } from '../src/codec/lists.ts';
import { Invitation } from '../src/net/invitation.ts';
import { connectionsOf, launchAt, untilEach, watchedPage } from './network/browsers.ts';
import { deploy } from './network/deployment.ts';
import { addHome, allowDirectPaths, buildInternet, dropping, NAME } from './network/internet.ts';

const HOLDERS = ['Ann', 'Bo', 'Cy'];
const ROOM_MS = 300_000;
/** Each pair's link, seen from both ends. */
const LINK_ENDS = HOLDERS.length * (HOLDERS.length - 1);
/** The ways to the relay. The firewall leaves one open at a time, and the server offers them all. */
const TRANSPORTS = {
  udp: 'ipproto udp',
  tcp: 'ipproto tcp sport 3478',
  tls: 'ipproto tcp sport 5349',
};

buildInternet();
const deployment = await deploy();
const browsers = await Promise.all(
  HOLDERS.map(async (_, index) => launchAt(await addHome(index), deployment.pin)),
);

async function inRoom(
  trial: (pages: Page[]) => Promise<void>,
  beforeGuests?: (link: string) => Promise<void>,
): Promise<void> {
  const pages = await Promise.all(browsers.map(watchedPage));
  const [first, ...guests] = pages as [Page, ...Page[]];
  await first.goto(`http://${NAME}/`);
  const link = await host(first, 'Ann', { parties: HOLDERS.length });
  assert(link.startsWith(`https://${NAME}/#`));
  await beforeGuests?.(link);
  await Promise.all(guests.map((page, index) => knock(page, link, at(HOLDERS, index + 1))));
  const overdue = sleep(ROOM_MS, undefined, { ref: false }).then(async () => {
    const screens = await Promise.all(pages.map((page) => page.getByRole('main').innerText()));
    assert.fail(`The room did not finish. Its pages show:\n${screens.join('\n---\n')}`);
  });
  await Promise.race([trial(pages), overdue]);
  await Promise.all(pages.map((page) => page.close()));
}

/** The control: it is the blocking, and no fault of this set-up, that keeps the holders apart. */
async function linksDirectly(pages: Page[]): Promise<void> {
  await untilEach(pages, (connections) => connections.filter(({ path }) => path).length >= 2);
  for (const { path } of await connectionsOf(pages)) assert.notEqual(path?.local, 'relay');
  console.log('Open network, no TURN: every pair links directly.');
}

async function neverLinks(pages: Page[]): Promise<void> {
  await untilEach(pages, (connections) => connections.filter((one) => one.hasEnded).length >= 2);
  const connections = await connectionsOf(pages);
  assert.deepEqual(
    connections.filter(({ path }) => path),
    [],
  );
  console.log(`Direct paths blocked, no TURN: none of ${connections.length} tries finds a path.`);
}

async function makesKeyByRelay(pages: Page[], protocol: string): Promise<void> {
  await acceptAll(pages);
  const [figures] = await Promise.all(pages.map(keyMade));
  const paths = (await connectionsOf(pages)).flatMap(({ path }) => path ?? []);
  assert(paths.length >= LINK_ENDS);
  for (const { local, remote, relayProtocol } of paths) {
    // A relay at both ends shows too that coturn refuses to send anywhere but to itself.
    assert.deepEqual([local, relayProtocol, remote], ['relay', protocol, 'relay']);
  }
  const kilobytes = Math.round(paths.reduce((sum, path) => sum + path.bytesSent, 0) / 1000);
  console.log(
    `Direct paths blocked, TURN over ${protocol} only: a key in ${figures?.seconds.toFixed(1)} s, ` +
      `with all ${paths.length} link ends on the relay, which carried ${kilobytes} kB.`,
  );
}

/** The app's own check must name the one way that is open. */
async function checksConnection(protocol: string): Promise<void> {
  const page = await watchedPage(at(browsers, 0));
  await page.goto(`https://${NAME}/#/check`);
  await press(page, 'Check my connection');
  const rows = page.getByRole('list', { name: 'What was checked' }).getByRole('listitem');
  await rows.first().waitFor();
  const working = await rows.filter({ hasText: /Works$/ }).allTextContents();
  assert.deepEqual(
    working.join().match(/STUN|UDP|TCP|TLS/g),
    protocol === 'udp' ? ['STUN', 'UDP'] : [protocol.toUpperCase()],
  );
  await page.close();
}

async function isOpen(link: string): Promise<boolean> {
  const socket = new WebSocket('ws://127.0.0.1:8080/signal');
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'join', room: Invitation.parse(link).roomId, create: false }));
  const [answer] = await once(socket, 'message');
  socket.close();
  return JSON.parse(String(answer)).type === 'joined';
}

/** The host, alone in the lobby, must open the room again and take up the new credentials. */
async function restartWithTurn(link: string): Promise<void> {
  await keymoot.stop();
  assert.match(keymoot.output(), /No TURN relay is set/);
  keymoot = await deployment.startKeymoot();
  for (let tries = 0; !(await isOpen(link)); tries++) {
    assert(tries < 120, 'The room was not opened again.');
    await sleep(500);
  }
  console.log('The server restarts with TURN, and the waiting host opens the room again.');
}

let keymoot = await deployment.startKeymoot({ KEYMOOT_TURN: '' });
allowDirectPaths(true);
await inRoom(linksDirectly);
allowDirectPaths(false);
await inRoom(neverLinks);

for (const protocol of Object.keys(TRANSPORTS)) {
  const others = Object.entries(TRANSPORTS).flatMap(([name, rule]) =>
    name === protocol ? [] : rule,
  );
  await dropping(others, async () => {
    const restart = protocol === 'udp' ? restartWithTurn : undefined;
    await inRoom((pages) => makesKeyByRelay(pages, protocol), restart);
    await checksConnection(protocol);
  });
}

assert.match(keymoot.output(), /^Keymoot is running at .*\nOthers open .*\n$/);
await Promise.all(browsers.map((browser) => browser.close()));
process.exit();
