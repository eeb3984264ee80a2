import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { root } from '../../scripts/paths.mjs';
import { serverMessage } from '../../signaling-server/messages.ts';
import { type RunningServer, startServer } from '../../signaling-server/server.ts';
import type { Attempt, Target } from './dice.ts';
import { mutateBytes, mutateJson, mutateText } from './mutate.ts';

// A real server runs in this process, so an exception that escapes it ends the process.

const JOIN = { type: 'join', room: 'r'.repeat(22), create: true };

const json = (value: unknown): Uint8Array => Buffer.from(JSON.stringify(value));

function start(): Promise<RunningServer> {
  return startServer({
    port: 0,
    host: '127.0.0.1',
    appDir: join(root, 'public'),
    trustProxy: ['127.0.0.1'],
    limits: { socketBurst: 1e9 },
  });
}

async function open({ url }: RunningServer): Promise<WebSocket> {
  const socket = new WebSocket(`${url}/signal`).on('error', () => {});
  await once(socket, 'open');
  return socket;
}

/** Whether the socket is still served. */
function answers(socket: WebSocket): Promise<boolean> {
  return new Promise((resolve) => {
    const settle = (): void => {
      socket.off('pong', settle).off('close', settle);
      resolve(socket.readyState === socket.OPEN);
    };
    if (socket.readyState === socket.CLOSED) settle();
    else socket.on('pong', settle).on('close', settle).ping();
  });
}

/** A bystander stays in the room, and hears nothing that breaks the schema. */
async function prepareMessages(): Promise<Attempt> {
  const server = await start();
  const bystander = await open(server);
  bystander.send(JSON.stringify(JOIN));
  const { self } = JSON.parse(String(await once(bystander, 'message').then(([frame]) => frame)));
  bystander.on('message', (frame) => serverMessage.parse(JSON.parse(String(frame))));
  const script = [JOIN, { type: 'relay', to: self, sealed: 'abc' }, { type: 'ping' }].map(json);
  return async (dice) => {
    const socket = await open(server);
    const chosen = dice.pick(script);
    for (const frame of script) {
      socket.send(frame === chosen ? mutateJson(frame, dice) : frame, { binary: false });
    }
    const stayed = await answers(socket);
    socket.terminate();
    assert(await answers(bystander));
    return stayed;
  };
}

/** The bytes of a whole connection: a request for a file, or an upgrade and its first frame. */
async function prepareConnections(): Promise<Attempt> {
  const { url } = await start();
  const head = (path: string, ...more: string[]): string =>
    [`GET ${path} HTTP/1.1`, 'Host: keys.example', ...more, '', ''].join('\r\n');
  const heads = [
    head('/icon.svg?a=%20', 'Accept-Encoding: br;q=0.5, gzip', 'If-None-Match: W/"a"'),
    head(
      '/signal',
      ...['Connection: Upgrade', 'Upgrade: websocket', 'Origin: https://keys.example'],
      ...['Sec-WebSocket-Version: 13', `Sec-WebSocket-Key: ${'A'.repeat(22)}==`],
      'X-Forwarded-For: 192.0.2.1:80, [2001:db8::1%a]:80, ::ffff:127.0.0.1',
    ),
  ];
  const frame = Buffer.concat([Buffer.of(0x81, 0x80 + json(JOIN).length, 0, 0, 0, 0), json(JOIN)]);
  return async (dice) => {
    const text = dice.pick(heads);
    const bytes = dice.pick([
      Buffer.from(mutateText(text, dice)),
      mutateBytes(Buffer.from(text), dice),
      Buffer.concat([Buffer.from(text), mutateBytes(frame, dice)]),
    ]);
    const chunks = await connect(Number(new URL(url).port), '127.0.0.1')
      .end(bytes)
      .toArray()
      .catch(() => []);
    const answer = Buffer.concat(chunks).toString('latin1');
    assert.doesNotMatch(answer, /^HTTP\/1.1 5/);
    return /^HTTP\/1.1 [12]/.test(answer);
  };
}

export const signallingTargets: Target[] = [
  { name: 'server messages', cases: 1500, prepare: prepareMessages },
  { name: 'server connections', cases: 3000, prepare: prepareConnections },
];
