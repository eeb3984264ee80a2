// The app, built for a static host and served under a sub-path with no headers of its own, makes a
// key through a signalling server elsewhere. No link and no script can point it at another.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import sirv from 'sirv';
import { acceptAll, enter, host, keyMade } from '../e2e/steps.ts';
import { chromiumLaunchOptions } from '../scripts/browser.ts';
import { requirePrivateNetwork } from '../scripts/namespace.ts';
import { builtCli } from '../scripts/paths.mjs';
import { run } from '../scripts/run.mjs';
import { makeCertificate } from '../signaling-server/testing/certificate.ts';
import { daemon, listensOn, scratchFolder } from './processes.ts';

const SITE = 'http://127.0.0.1:8001/keymoot/';
/** The same files, at an origin that the server was not told of. */
const COPY = 'http://127.0.0.1:8002/keymoot/';
const SERVER = 'https://127.0.0.1:8443';
const IMPOSTOR = '127.0.0.1:8003';

requirePrivateNetwork();
const folder = scratchFolder();
const build = { KEYMOOT_SERVER: SERVER, KEYMOOT_DIST: join(folder, 'dist') };
assert.equal(await run(['vite', 'build', '--logLevel', 'error'], build), 0);

const files = sirv(join(folder, 'dist', 'app'));
for (const site of [SITE, COPY]) {
  const plain = createServer((request, response) => {
    request.url = /^\/keymoot(\/.*)/.exec(request.url ?? '')?.[1] ?? '/elsewhere';
    files(request, response);
  });
  await once(plain.listen(Number(new URL(site).port), '127.0.0.1'), 'listening');
}
const impostor = createServer().on('connection', () => assert.fail('The impostor was reached.'));
await once(impostor.listen(8003, '127.0.0.1'), 'listening');

const { cert, key } = makeCertificate(folder, 'IP:127.0.0.1');
const flags = ['--port', '8443', '--tls-cert', cert, '--tls-key', key, '--allow-origin', SITE];
await daemon([process.execPath, builtCli, 'serve', ...flags], listensOn('127.0.0.1', 8443));

const browser = await chromium.launch(chromiumLaunchOptions());
const breaches: string[] = [];

async function visit(url: string): Promise<Page> {
  const page = await browser.newPage({ ignoreHTTPSErrors: true });
  page.setDefaultTimeout(120_000);
  page.on('console', (message) => {
    if (/Content Security Policy/.test(message.text())) breaches.push(message.text());
  });
  await page.goto(url);
  return page;
}

function opensSocket(page: Page, url: string): Promise<boolean> {
  return page.evaluate(`new Promise((resolve) => {
    const socket = new WebSocket('${url}');
    socket.onopen = () => resolve(true);
    socket.onerror = () => resolve(false);
  })`);
}

const first = await visit(SITE);
const link = await host(first, 'Ann');
assert(link.startsWith(`${SITE}#/room/`));
const lure = ['server', 'keymoot-server', 'signal'].map((name) => `${name}=http://${IMPOSTOR}/`);
const tampered = `${link.replace('#', `?${lure.join('&')}#`)}?${lure.join('&')}`;
const pages = [first];
for (const [name, url] of Object.entries({ Bo: link, Cy: tampered })) {
  const page = await visit('about:blank');
  await enter(page, url, name);
  pages.push(page);
}
await acceptAll(pages);
await Promise.all(pages.map(keyMade));
assert.equal(breaches.join('\n'), '');
console.log('Three holders made a key, one of them from a link that names another server.');

assert.equal(await opensSocket(first, `ws://${IMPOSTOR}/signal`), false);
const signal = `${SERVER.replace('http', 'ws')}/signal`;
assert.equal(await opensSocket(first, signal), true);
assert.equal(await opensSocket(await visit(COPY), signal), false);
console.log('The page cannot reach another server, and a copy on another origin is turned away.');

await browser.close();
process.exit();
