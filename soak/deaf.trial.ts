// Clients that ask for much and read nothing, with and without TLS: the server stays under 250 MB
// and goes on serving others. Each flood meets a new server.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { get as getTls } from 'node:https';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { requirePrivateNetwork } from '../scripts/namespace.ts';
import { builtCli, dist } from '../scripts/paths.mjs';
import { makeCertificate } from '../signaling-server/testing/certificate.ts';
import { type Flood, fillBacklogs, sendRequests } from './load/deaf.ts';
import { megabytesOf } from './load/memory.ts';
import { PORT, takeSeat } from './load/sockets.ts';
import { daemon, listensOn, scratchFolder } from './processes.ts';

const MAX_MEGABYTES = 250;
const HOLD_MS = 3000;
const PAGE = '/keymoot-offline.html';

const app = join(dist, 'app');
const sizeOf = (path: string): number => statSync(join(app, path)).size;
const script = readdirSync(join(app, 'assets'))
  .map((name) => `/assets/${name}`)
  .reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a));

const request = (line: string, ...headers: string[]): string =>
  [`${line} HTTP/1.1`, 'Host: a', ...headers, '', ''].join('\r\n');
const page = request(`GET ${PAGE}`);
const mixed = [
  request(`GET ${PAGE}`, 'Accept-Encoding: br'),
  request(`GET ${script}`, 'Accept-Encoding: gzip'),
  request(`HEAD ${PAGE}`),
  request(`GET ${PAGE}`, 'Range: bytes=1-'),
  request('GET /none'),
].join('');
const bloated = request(`GET ${PAGE}`, ...Array.from({ length: 1900 }, (_, i) => `h${i}:ab`));

const FLOODS: Readonly<Record<string, (tls: boolean) => Promise<Flood>>> = {
  '60 sockets, 999 pages each': (tls) => sendRequests(60, page.repeat(999), tls),
  '3,000 sockets, 999 pages each': (tls) => sendRequests(3000, page.repeat(999), tls),
  '3,000 sockets, 3 pages each': (tls) => sendRequests(3000, page.repeat(3), tls),
  '3,000 sockets, a page each': (tls) => sendRequests(3000, page, tls),
  '600 sockets, compressed, HEAD and ranges': (tls) => sendRequests(600, mixed.repeat(199), tls),
  '600 sockets, 1,900 headers': (tls) => sendRequests(600, bloated.repeat(3), tls),
  '500 WebSockets': (tls) => fillBacklogs(250, 8, tls),
};

async function servesOthers(tls: boolean): Promise<void> {
  const target = { port: PORT, host: '127.0.0.1', path: PAGE, rejectUnauthorized: false };
  const [response] = await once((tls ? getTls : get)({ ...target, agent: false }), 'response');
  assert.equal(Buffer.concat(await response.toArray()).length, sizeOf(PAGE));
  (await takeSeat('honest', '127.0.0.1', tls)).socket.close();
}

requirePrivateNetwork();
// Small buffers in this private network's kernel leave the server to hold what is not read.
writeFileSync('/proc/sys/net/ipv4/tcp_wmem', '4096 16384 65536');
const { cert, key } = makeCertificate(scratchFolder(), 'IP:127.0.0.1');
for (const tls of [false, true]) {
  for (const [name, start] of Object.entries(FLOODS)) {
    const flags = tls ? ['--tls-cert', cert, '--tls-key', key] : [];
    const command = [process.execPath, builtCli, 'serve', ...flags];
    const server = await daemon(command, listensOn('127.0.0.1', PORT));
    const flood = await start(tls);
    await sleep(HOLD_MS);
    await servesOthers(tls);
    const peak = megabytesOf(server.pid, 'VmHWM');
    console.log(`${name}${tls ? ', over TLS' : ''}: peak ${peak} MB.`);
    if (peak >= MAX_MEGABYTES) process.exitCode = 1;
    flood.stop();
    await server.stop();
  }
}
