// Clients that make the server write, and read nothing. Each opens its sockets first and then
// writes on all of them at once, which leaves the server the most to hold.
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { connect as connectTls } from 'node:tls';
import { MAX_SEALED_LENGTH } from '../../signaling-server/messages.ts';
import { times } from '../../src/codec/lists.ts';
import { PORT, send, takeSeat } from './sockets.ts';

const AT_ONCE = 50;
/** Below the server's limit on WebSockets. */
const PER_ADDRESS = 500;
const SHORT_FRAMES = 600;

export interface Flood {
  stop(): void;
}

/** Those that the server turns away are left out. */
async function openMany<T>(
  count: number,
  open: (address: string, index: number) => Promise<T>,
): Promise<T[]> {
  const opened: T[] = [];
  for (let start = 0; start < count; start += AT_ONCE) {
    const indices = times(Math.min(AT_ONCE, count - start), (i) => start + i);
    const opening = indices.map((i) => open(`127.66.0.${1 + Math.floor(i / PER_ADDRESS)}`, i));
    for (const result of await Promise.allSettled(opening)) {
      if (result.status === 'fulfilled') opened.push(result.value);
    }
  }
  return opened;
}

export async function sendRequests(count: number, requests: string, tls: boolean): Promise<Flood> {
  const sockets = await openMany(count, async (localAddress): Promise<Socket> => {
    const target = { port: PORT, host: '127.0.0.1', localAddress, rejectUnauthorized: false };
    const socket = (tls ? connectTls(target) : connect(target)).on('error', () => {});
    await once(socket, tls ? 'secureConnect' : 'connect');
    return socket.pause();
  });
  const bytes = Buffer.from(requests);
  for (const socket of sockets) socket.write(bytes);
  return {
    stop() {
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** Pairs of WebSockets that relay long signals to each other, and then ask for many short answers. */
export async function fillBacklogs(pairs: number, signals: number, tls: boolean): Promise<Flood> {
  const seats = await openMany(2 * pairs, (address, i) => takeSeat(`deaf${i >> 1}`, address, tls));
  const sealed = 'x'.repeat(MAX_SEALED_LENGTH);
  for (const { socket } of seats) socket.pause();
  for (const [i, { socket }] of seats.entries()) {
    const to = seats[i ^ 1]?.id ?? '';
    for (let n = 0; n < signals; n++) send(socket, { type: 'relay', to, sealed });
    for (let n = 0; n < SHORT_FRAMES / 2; n++) {
      send(socket, { type: 'relay', to, sealed: 'x' });
      socket.ping();
    }
    await setImmediate();
  }
  return {
    stop() {
      for (const { socket } of seats) socket.terminate();
    },
  };
}
