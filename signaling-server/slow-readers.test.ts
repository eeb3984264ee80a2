import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { ServerResponse } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join as joinPath } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { Backlog, Outbox } from './backlog.ts';
import { DEFAULT_LIMITS } from './limits.ts';
import { Pipelining } from './pipelining.ts';
import { join, serve, tcp } from './testing/harness.ts';

// `npm run soak -- deaf` measures the memory that these rules save.

const appDir = mkdtempSync(joinPath(tmpdir(), 'keymoot-slow-'));
const PAGE = Array.from({ length: 30_000 }, (_, i) => i).join();
writeFileSync(joinPath(appDir, 'page.txt'), PAGE);
afterAll(() => rmSync(appDir, { recursive: true }));
afterEach(() => vi.restoreAllMocks());

const request = (line, ...headers) => [`${line} HTTP/1.1`, ...headers, '', ''].join('\r\n');
const closed = (socket) =>
  new Promise((resolve) => socket.on('error', () => {}).on('close', resolve));

test('pipelined requests are answered whole and in order, time after time', async () => {
  const server = await serve({ appDir, limits: { waitingRequests: 3 } });
  for (let round = 0; round < 3; round++) {
    const socket = await tcp(server);
    const lines = ['GET /page.txt', 'HEAD /page.txt', 'GET /healthz'];
    socket.write(lines.map((line) => request(line)).join(''));
    socket.write(request('GET /page.txt', 'Connection: close'));
    const answers = Buffer.concat(await socket.toArray())
      .toString()
      .split(/HTTP\/1.1 200 OK.*?\r\n\r\n/s);
    expect(answers).toEqual(['', PAGE, '', expect.stringContaining('ok'), PAGE]);
  }
});

test('a flood of requests is cut off without being parsed, and others are served', async () => {
  const cutOff = vi.spyOn(Pipelining.prototype, 'cutOff');
  const server = await serve({ appDir, limits: { waitingRequests: 10 } });
  const flooder = await tcp(server);
  flooder.write(request('GET /page.txt').repeat(999));
  await closed(flooder.resume());
  // Each request that was parsed after the limit would be another call.
  expect(cutOff).toHaveBeenCalledTimes(1);
  expect(await (await fetch(`${server.url}/page.txt`)).text()).toBe(PAGE);
});

test('a large file is handed to its connection in small pieces', async () => {
  const writes = ['write', 'end'].map((name) => vi.spyOn(ServerResponse.prototype, name));
  const { url } = await serve({ appDir });
  const response = await fetch(`${url}/page.txt`, { headers: { 'accept-encoding': 'identity' } });
  expect(await response.text()).toBe(PAGE);
  const lengths = writes.flatMap(({ mock }) => mock.calls.map(([piece]) => piece?.length ?? 0));
  expect(Math.max(...lengths)).toBe(16 * 1024);
});

// Only Linux has a second loopback address.
test.runIf(process.platform === 'linux')(
  'the address with the most connections makes room, and no WebSocket does',
  async () => {
    const server = await serve({ appDir, limits: { httpConnections: 3 } });
    const member = await join(server);
    const visit = async (socket) => {
      socket.write(request('HEAD /healthz'));
      await once(socket, 'data');
      return socket;
    };
    const port = Number(new URL(server.url).port);
    const bystander = await visit(connect({ port, host: '127.0.0.1', localAddress: '127.0.0.2' }));
    const oldest = await visit(await tcp(server));
    const dropped = closed(oldest);
    const others = [await visit(await tcp(server)), await visit(await tcp(server))];
    await dropped;
    for (const socket of [bystander, ...others]) await visit(socket);
    await member.settled();
    bystander.destroy();
  },
);

test('a WebSocket that reads nothing is handed only a few frames, and the rest follow in order', () => {
  const frames = [];
  const take = (frame, ...rest) => frames.push({ frame, sent: rest.at(-1) });
  const socket = { OPEN: 1, readyState: 1, bufferedAmount: 0, send: take, pong: take };
  const outbox = new Outbox(socket, new Backlog(DEFAULT_LIMITS));
  const texts = Array.from({ length: 100 }, (_, i) => `${i}`);
  for (const [i, text] of texts.entries()) {
    outbox.send(text);
    if (i > 50) outbox.pong(Uint8Array.of(i));
  }
  expect(frames).toHaveLength(8);
  for (const { sent } of frames) sent();
  expect(frames.map(({ frame }) => frame)).toEqual([...texts, Uint8Array.of(99)]);
});
