import { on, once } from 'node:events';
import { connect as connectTcp, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import { type ClientOptions, WebSocket } from 'ws';
import { type ServerMessage, serverMessage } from '../messages.ts';
import { type RunningServer, type ServerOptions, startServer } from '../server.ts';

export const ROOM = 'a'.repeat(22);
export const OTHER_ROOM = 'b'.repeat(22);

/** A server on loopback that lasts for the current test. */
export async function serve(options: Partial<ServerOptions> = {}): Promise<RunningServer> {
  const server = await startServer({ port: 0, host: '127.0.0.1', appDir: 'no-app', ...options });
  onTestFinished(() => server.close());
  return server;
}

export interface Client {
  readonly socket: WebSocket;
  /** Resolves with the close code. */
  readonly closed: Promise<number>;
  send(message: unknown): void;
  next(): Promise<ServerMessage>;
  /** Resolves once the server has handled all that was sent so far, and rejects if it hung up. */
  settled(): Promise<void>;
}

export async function connect(server: RunningServer, options?: ClientOptions): Promise<Client> {
  const socket = new WebSocket(`${server.url}/signal`, options);
  onTestFinished(() => socket.terminate());
  const frames = on(socket, 'message');
  const closed = new Promise<number>((resolve) => socket.on('close', resolve));
  const hungUp = async (): Promise<never> => {
    throw new Error(`Closed with code ${await closed}`);
  };
  socket.on('error', () => {});
  await once(socket, 'open');
  return {
    socket,
    closed,
    send: (message) => socket.send(JSON.stringify(message)),
    async next() {
      const { value } = await Promise.race([frames.next(), hungUp()]);
      return serverMessage.parse(JSON.parse(String(value[0])));
    },
    async settled() {
      socket.ping();
      await Promise.race([once(socket, 'pong'), hungUp()]);
    },
  };
}

export async function join(server: RunningServer, room = ROOM, options?: ClientOptions) {
  const client = await connect(server, options);
  client.send({ type: 'join', room, create: true });
  const joined = await client.next();
  if (joined.type !== 'joined') throw new Error(`Not joined: ${JSON.stringify(joined)}`);
  return { ...client, joined, id: joined.self };
}

/** Two sockets in one room, with nothing left to read. */
export async function pair(server: RunningServer, room = ROOM) {
  const first = await join(server, room);
  const second = await join(server, room);
  await first.next();
  return [first, second] as const;
}

export async function tcp(server: RunningServer): Promise<Socket> {
  const socket = connectTcp(Number(new URL(server.url).port), '127.0.0.1');
  onTestFinished(() => void socket.destroy());
  await once(socket, 'connect');
  return socket;
}

/** Sends bytes that an HTTP client would tidy up or refuse, and returns the whole answer. */
export async function raw(server: RunningServer, line: string, ...headers: string[]) {
  const socket = await tcp(server);
  socket.write([line, ...headers, 'Connection: close', '', ''].join('\r\n'));
  return Buffer.concat(await socket.toArray()).toString('latin1');
}
