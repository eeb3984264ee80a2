// Three browsers in three networks make a key through the nginx and coturn files of deploy/.
import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { acceptAll, host, keyMade, knock } from '../e2e/steps.ts';
import { connectionsOf, launchAt, untilEach, watchedPage } from './network/browsers.ts';
import { deploy } from './network/deployment.ts';
import { addHome, allowDirectPaths, buildInternet, dropping, NAME } from './network/internet.ts';

const HOLDERS = ['Ann', 'Bo', 'Cy'];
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

async function inRoom(trial: (pages: Page[]) => Promise<void>): Promise<void> {
  const pages = await Promise.all(browsers.map(watchedPage));
  const [first, ...guests] = pages as [Page, ...Page[]];
  await first.goto(`http://${NAME}/`);
  const link = await host(first, 'Ann', { parties: HOLDERS.length });
  assert(link.startsWith(`https://${NAME}/#`));
  await Promise.all(guests.map((page, index) => knock(page, link, HOLDERS[index + 1] as string)));
  await trial(pages);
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

const withoutTurn = await deployment.startKeymoot({ KEYMOOT_TURN: '' });
allowDirectPaths(true);
await inRoom(linksDirectly);
allowDirectPaths(false);
await inRoom(neverLinks);
await withoutTurn.stop();
assert.match(withoutTurn.output(), /No TURN relay is set/);

const keymoot = await deployment.startKeymoot();
for (const protocol of Object.keys(TRANSPORTS)) {
  const others = Object.entries(TRANSPORTS).flatMap(([name, rule]) =>
    name === protocol ? [] : rule,
  );
  await dropping(others, () => inRoom((pages) => makesKeyByRelay(pages, protocol)));
}

assert.match(keymoot.output(), /^Keymoot is running at .*\nOthers open .*\n$/);
await Promise.all(browsers.map((browser) => browser.close()));
process.exit();
