import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { precompress } from '../scripts/precompress.ts';
import { raw, serve, tcp } from './testing/harness.ts';

const PAGE = '<!doctype html><title>App</title>';
const SCRIPT = 'console.log("again");\n'.repeat(200);

const parent = mkdtempSync(join(tmpdir(), 'keymoot-http-'));
const appDir = join(parent, 'app');
mkdirSync(join(appDir, 'assets'), { recursive: true });
for (const [file, text] of Object.entries({
  'app/index.html': PAGE,
  'app/icon.svg': '<svg/>',
  'app/assets/worker-1a2b.js': SCRIPT,
  'app/assets/box.browser-1a2b.js': SCRIPT,
  'app/assets/style-1a2b.css': 'p {}',
  'app/assets/kernel-1a2b.wasm': '\0asm',
  'app/.hidden': 'private',
  'app-neighbour.txt': 'private',
  'outside.txt': 'private',
})) {
  writeFileSync(join(parent, file), text);
}
await precompress(appDir);
symlinkSync(join(parent, 'app-neighbour.txt'), join(appDir, 'link.txt'));
afterAll(() => rmSync(parent, { recursive: true }));

async function get(path, init?) {
  return fetch((await serve({ appDir })).url + path, init);
}

describe('files', () => {
  test.each([
    ['/', 'text/html; charset=utf-8', 'no-cache'],
    ['/?from=mail', 'text/html; charset=utf-8', 'no-cache'],
    ['/icon.svg', 'image/svg+xml', 'no-cache'],
    ['/assets/worker-1a2b.js', 'text/javascript; charset=utf-8', 'immutable'],
    ['/assets/style-1a2b.css', 'text/css; charset=utf-8', 'immutable'],
    ['/assets/kernel-1a2b.wasm', 'application/wasm', 'immutable'],
    ['/healthz', 'text/plain; charset=utf-8', 'no-store'],
  ])('%s is %s, %s', async (path, type, cache) => {
    const response = await get(path);
    expect(response.status).toBe(200);
    expect(response.headers.get('content-type')).toBe(type);
    expect(response.headers.get('cache-control')).toContain(cache);
  });

  test.each([
    ['gzip, deflate, br', 'br'],
    ['gzip', 'gzip'],
    ['br;q=0, gzip;q=0.5', 'gzip'],
    ['br;q=0.5, gzip;q=0.0', 'br'],
    ['identity', null],
  ])('a client that accepts %s gets %s', async (accepted, encoding) => {
    const headers = { 'accept-encoding': accepted };
    const response = await get('/assets/worker-1a2b.js', { headers });
    expect(response.headers.get('content-encoding')).toBe(encoding);
    expect(await response.text()).toBe(SCRIPT);
  });

  test('a file is sent again only once it has changed', async () => {
    const url = `${(await serve({ appDir })).url}/changing.txt`;
    writeFileSync(join(appDir, 'changing.txt'), 'old');
    const headers = { 'if-none-match': (await fetch(url)).headers.get('etag') };
    expect((await fetch(url, { headers })).status).toBe(304);
    // A new file, as a build makes: the first answer may not have reached the old one's end yet.
    rmSync(join(appDir, 'changing.txt'));
    writeFileSync(join(appDir, 'changing.txt'), 'newer');
    expect(await (await fetch(url, { headers })).text()).toBe('newer');
  });

  test('HEAD gives the length and no body', async () => {
    const answer = await raw(await serve({ appDir }), 'HEAD / HTTP/1.1');
    expect(answer).toContain(`Content-Length: ${PAGE.length}\r\n`);
    expect(answer).not.toContain(PAGE);
  });

  test.each([
    '/../outside.txt',
    '/assets/../../outside.txt',
    '/%2e%2e/outside.txt',
    '/..%2foutside.txt',
    '/..%5coutside.txt',
    `/${join(parent, 'outside.txt')}`,
    '/link.txt',
    '/.hidden',
    '/%2ehidden',
    '/link.txt#',
    '/index',
    '/index.html/',
    `/${'a'.repeat(5000)}`,
    '/index.html%00',
    '/assets',
    '/assets/gone-1a2b.js',
  ])('%s is not found, and not cached', async (path) => {
    const answer = await raw(await serve({ appDir }), `GET ${path} HTTP/1.1`);
    expect(answer).toMatch(/^HTTP\/1.1 404 /);
    expect(answer).toContain('Cache-Control: no-store');
  });

  test.each(['bytes=0-3', 'bytes=9-2', 'bytes=-4', 'bytes=999-', 'x'])(
    'the range %s gets the whole file',
    async (range) => {
      const response = await get('/', { headers: { range } });
      expect([response.status, await response.text()]).toEqual([200, PAGE]);
    },
  );

  test.runIf(process.platform === 'linux')(
    'a reader that hangs up leaves no file open',
    async () => {
      writeFileSync(join(appDir, 'large.bin'), Buffer.alloc(2 ** 25));
      const opened = () =>
        readdirSync('/proc/self/fd').filter((fd) => {
          try {
            return readlinkSync(`/proc/self/fd/${fd}`).endsWith('large.bin');
          } catch {
            return false;
          }
        });
      const socket = await tcp(await serve({ appDir }));
      socket.write('GET /large.bin HTTP/1.1\r\n\r\n');
      await once(socket, 'readable');
      expect(opened()).not.toEqual([]);
      socket.destroy();
      await vi.waitFor(() => expect(opened()).toEqual([]), 30_000);
    },
  );

  test('a missing app says how to build it', async () => {
    const response = await fetch((await serve()).url);
    expect([response.status, await response.text()]).toEqual([404, expect.stringMatching(/build/)]);
  });
});

describe('headers', () => {
  const UPGRADE = ['Connection: Upgrade', 'Upgrade: websocket'];

  test('a worker gets the whole policy', async () => {
    const { url } = await serve({ appDir, publicUrl: 'https://keys.example' });
    const { headers } = await fetch(`${url}/assets/worker-1a2b.js`);
    const { host } = new URL(url);
    expect(headers.get('content-security-policy').split('; ')).toEqual([
      "default-src 'none'",
      "script-src 'self' 'wasm-unsafe-eval'",
      "worker-src 'self'",
      "style-src 'self'",
      "font-src 'self'",
      "img-src 'self'",
      `connect-src 'self' ws://${host} wss://${host} ws://keys.example wss://keys.example`,
      "base-uri 'none'",
      "form-action 'none'",
      "frame-ancestors 'none'",
    ]);
    expect(headers.get('permissions-policy')).toContain('screen-wake-lock=(self)');
    expect(headers.get('permissions-policy')).toContain('clipboard-write=(self)');
  });

  test("the box's worker may reach other sites, and load no code", async () => {
    const { headers } = await fetch(`${(await serve({ appDir })).url}/assets/box.browser-1a2b.js`);
    expect(headers.get('content-security-policy')).toMatch(
      /^default-src 'none'; connect-src https: [^;]*$/,
    );
  });

  test('a Host header cannot add to the policy', async () => {
    const answer = await raw(await serve({ appDir }), 'GET / HTTP/1.1', 'Host: a; frame-src *');
    expect(answer).toContain("connect-src 'self'; base-uri");
  });

  test.each([
    [200, 'GET / HTTP/1.1', []],
    [200, 'GET / HTTP/1.1', ['Expect: nothing']],
    [404, 'GET /nothing HTTP/1.1', []],
    [404, 'GET // HTTP/1.1', []],
    [405, 'POST / HTTP/1.1', []],
    [426, 'GET /signal HTTP/1.1', []],
    [400, 'GET /%E0%A4%A HTTP/1.1', []],
    [400, 'OPTIONS * HTTP/1.1', []],
    [400, 'not a request', []],
    [400, 'GET /signal HTTP/1.1', UPGRADE],
    [431, 'GET /signal HTTP/1.1', [...UPGRADE, ...Array(100).fill('a: b')]],
    [404, 'GET /% HTTP/1.1', UPGRADE],
    [403, 'GET /signal HTTP/1.1', [...UPGRADE, 'Host: [', 'Origin: ]']],
  ])('%i answers "%s" %j, with the strict headers', async (status, line, headers) => {
    const server = await serve({ appDir });
    const answer = await raw(server, line, ...headers);
    expect(answer).toMatch(new RegExp(`^HTTP/1.1 ${status} `));
    expect(answer).toContain("Content-Security-Policy: default-src 'none';");
    expect(answer).toContain('X-Content-Type-Options: nosniff');
    expect(answer).toContain('Referrer-Policy: no-referrer');
    expect(await (await fetch(server.url)).text()).toBe(PAGE);
  });
});
