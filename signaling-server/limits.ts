import { MAX_SEALED_LENGTH } from './messages.ts';

const KIB = 1024;
const MIB = 1024 * KIB;
const SECOND = 1000;

/** docs/server.md sets each of these beside real use. */
export const DEFAULT_LIMITS = {
  messageBytes: MAX_SEALED_LENGTH + KIB,
  messageBurst: 2000,
  messagesPerSecond: 200,
  byteBurst: 2 * MIB,
  bytesPerSecond: 64 * KIB,
  // Above `byteBurst`, so that a flooder is closed before the socket that it floods.
  backlogBytes: 4 * MIB,
  totalBacklogBytes: 64 * MIB,
  connections: 20_000,
  connectionsPerAddress: 2048,
  socketsPerAddress: 512,
  socketsPerRoom: 256,
  rooms: 10_000,
  roomLifetimeMs: 24 * 3600 * SECOND,
  joinWithinMs: 30 * SECOND,
  heartbeatMs: 30 * SECOND,
  httpIdleMs: 30 * SECOND,
};

export type Limits = Readonly<typeof DEFAULT_LIMITS>;
