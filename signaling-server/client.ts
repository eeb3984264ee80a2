import { randomBytes } from 'node:crypto';
import type { WebSocket } from 'ws';
import { Allowance } from './allowance.ts';
import type { Backlog } from './backlog.ts';
import type { Limits } from './limits.ts';
import { type ClientMessage, clientMessage, type ServerMessage } from './messages.ts';
import type { Member, Refusal, Rooms } from './rooms.ts';

/** Close codes of RFC 6455, section 7.4.1. */
export const CLOSE = {
  normal: 1000,
  goingAway: 1001,
  unsupportedData: 1003,
  policy: 1008,
} as const;

function parse(text: string): ClientMessage | undefined {
  try {
    return clientMessage.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** Serves one socket until it closes, holding it to the schema and the limits. */
export function serveClient(
  socket: WebSocket,
  rooms: Rooms,
  backlog: Backlog,
  limits: Limits,
): void {
  const member: Member = { id: randomBytes(12).toString('base64url'), send, refuse };
  const messages = new Allowance(limits.messageBurst, limits.messagesPerSecond);
  const bytes = new Allowance(limits.byteBurst, limits.bytesPerSecond);
  const joinDeadline = setTimeout(() => close(CLOSE.policy, 'No room joined'), limits.joinWithinMs);
  const heartbeat = setInterval(beat, limits.heartbeatMs);
  let hasJoined = false;
  let awaitingPong = false;

  function send(message: ServerMessage): void {
    if (socket.readyState !== socket.OPEN) return;
    socket.send(JSON.stringify(message));
    backlog.check(socket);
  }

  function refuse(reason: Refusal): void {
    send({ type: 'refused', reason });
    close(CLOSE.normal, reason);
  }

  /** The room hears at once, without waiting for a closing handshake that may never finish. */
  function close(code: number, reason: string): void {
    socket.close(code, reason);
    release();
  }

  function release(): void {
    clearTimeout(joinDeadline);
    clearInterval(heartbeat);
    backlog.forget(socket);
    rooms.leave(member);
  }

  function beat(): void {
    if (awaitingPong) socket.terminate();
    else socket.ping();
    awaitingPong = true;
  }

  /** Whether to act on a frame. Pings and pongs count too, or they would be a free flood. */
  function admit(frame: Buffer): boolean {
    if (socket.readyState !== socket.OPEN) return false;
    if (messages.spend(1) && bytes.spend(frame.length)) return true;
    close(CLOSE.policy, 'Sending too fast');
    return false;
  }

  function receive(message: ClientMessage | undefined): void {
    if (message?.type === 'join' && !hasJoined) {
      hasJoined = true;
      clearTimeout(joinDeadline);
      rooms.join(member, message.room, message.create);
    } else if (message?.type === 'relay' && hasJoined) {
      rooms.relay(member, message.to, message.sealed);
    } else {
      close(CLOSE.policy, message ? 'Message out of turn' : 'Malformed message');
    }
  }

  socket.on('message', (frame: Buffer, isBinary) => {
    if (!admit(frame)) return;
    if (isBinary) close(CLOSE.unsupportedData, 'Text frames only');
    else receive(parse(frame.toString()));
  });
  socket.on('ping', (frame) => {
    if (!admit(frame)) return;
    socket.pong(frame);
    backlog.check(socket);
  });
  socket.on('pong', (frame) => {
    if (admit(frame)) awaitingPong = false;
  });
  // For a frame that is too long or malformed, `ws` has sent the right close code already.
  socket.on('error', release);
  socket.on('close', release);
}
