import { MAX_SEALED_LENGTH } from './messages.ts';

const KIB = 1024;
const MIB = 1024 * KIB;
const SECOND = 1000;

/** docs/reference/server.md sets each of these beside real use. */
export const DEFAULT_LIMITS = {
  messageBytes: MAX_SEALED_LENGTH + KIB,
  messageBurst: 2000,
  messagesPerSecond: 200,
  byteBurst: 2 * MIB,
  bytesPerSecond: 64 * KIB,
  // What may be sent to each member once the sender's own allowance is spent. It lets the hub of
  // a large room make everyone an offer, while the total still grows only with the sockets.
  offerMessageBurst: 64,
  offerMessagesPerSecond: 1,
  offerByteBurst: 32 * KIB,
  offerBytesPerSecond: KIB / 2,
  fragments: 64,
  /** The reads that one frame may arrive in. Each takes memory, however short it is. */
  framePieces: 128,
  /** What a socket may still send once it has been told to close. */
  lateBytes: 512 * KIB,
  // Above `byteBurst`, so that a flooder is closed before the socket that it floods.
  backlogBytes: 4 * MIB,
  totalBacklogBytes: 16 * MIB,
  connections: 20_000,
  connectionsPerAddress: 2048,
  /** Those that are not WebSockets. */
  httpConnections: 512,
  /** Requests that were sent before the last was answered, on all connections together. */
  waitingRequests: 1000,
  socketsPerAddress: 512,
  socketBurst: 2048,
  socketsPerSecond: 10,
  /** A socket that is closed for flooding counts as this many more. */
  floodFine: 200,
  socketsPerRoom: 1100,
  rooms: 10_000,
  roomLifetimeMs: 24 * 3600 * SECOND,
  joinWithinMs: 30 * SECOND,
  heartbeatMs: 30 * SECOND,
  httpIdleMs: 30 * SECOND,
  requestsPerConnection: 1000,
  headers: 100,
  turnValidMs: 3600 * SECOND,
  turnRenewMs: 600 * SECOND,
};

export type Limits = Readonly<typeof DEFAULT_LIMITS>;
