import { once } from 'node:events';
import { WebSocket } from 'ws';
import type { ClientMessage, ServerMessage } from '../../signaling-server/messages.ts';

export const PORT = 8080;

export function send(socket: WebSocket, message: ClientMessage): void {
  socket.send(JSON.stringify(message));
}

export interface Seat {
  readonly socket: WebSocket;
  readonly id: string;
}

/** Joins a room from a loopback address of the caller's choice. Rejects if it is turned away. */
export async function takeSeat(room: string, localAddress: string, tls = false): Promise<Seat> {
  const socket = new WebSocket(`${tls ? 'wss' : 'ws'}://127.0.0.1:${PORT}/signal`, {
    localAddress,
    rejectUnauthorized: false,
  });
  socket.on('error', () => {});
  await once(socket, 'open');
  send(socket, { type: 'join', room: room.padEnd(22, '_'), create: true });
  const joined: ServerMessage = JSON.parse(String((await once(socket, 'message'))[0]));
  if (joined.type !== 'joined') throw new Error(`Turned away: ${JSON.stringify(joined)}`);
  return { socket, id: joined.self };
}
