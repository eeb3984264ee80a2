// Floods the load trial's server from one address, in every way in turn, until it is told to stop
// or its time is up. Then it prints what it did.
import { setTimeout as sleep } from 'node:timers/promises';
import { requirePrivateNetwork } from '../../scripts/namespace.ts';
import { MAX_SEALED_LENGTH } from '../../signaling-server/messages.ts';
import { type Seat, send, takeSeat } from './sockets.ts';

const ADDRESS = '127.66.0.1';
const AT_ONCE = 32;
const AT_MOST_MS = 180_000;
const LONGEST = 'x'.repeat(MAX_SEALED_LENGTH);

/** Each sends one frame, and says how many bytes that was. */
const FLOODS: readonly ((from: Seat, to: Seat) => number)[] = [
  ({ socket }, { id }) => {
    send(socket, { type: 'relay', to: id, sealed: LONGEST });
    return LONGEST.length;
  },
  ({ socket }, { id }) => {
    send(socket, { type: 'relay', to: id, sealed: 'x' });
    return 1;
  },
  ({ socket }) => {
    socket.ping();
    return 0;
  },
  ({ socket }) => {
    socket.send('['.repeat(LONGEST.length));
    return LONGEST.length;
  },
  ({ socket }) => {
    socket.send(LONGEST + LONGEST);
    return 2 * LONGEST.length;
  },
  ({ socket }) => {
    socket.send('', { fin: false });
    return 0;
  },
];

const count = { frames: 0, bytes: 0, cutOff: 0, turnedAway: 0 };
let turn = 0;

async function floodOnce(): Promise<void> {
  const room = `flood${turn}`;
  const flood = FLOODS[turn++ % FLOODS.length] as (typeof FLOODS)[number];
  // Its accomplice reads nothing, so that the server is left holding what it relays.
  const deaf = await takeSeat(room, ADDRESS);
  deaf.socket.pause();
  const seat = await takeSeat(room, ADDRESS);
  const { socket } = seat;
  while (socket.readyState === socket.OPEN) {
    for (let i = 0; i < 500 && socket.bufferedAmount < 2 ** 20; i++) {
      count.bytes += flood(seat, deaf);
      count.frames++;
    }
    await sleep(1);
  }
  count.cutOff++;
}

async function floodForEver(): Promise<void> {
  for (;;) {
    await floodOnce().catch(async () => {
      if (count.turnedAway++ === 0) console.log('Turned away');
      await sleep(50);
    });
  }
}

function finish(): void {
  console.log(JSON.stringify(count));
  process.exit();
}

requirePrivateNetwork();
process.on('SIGTERM', finish);
setTimeout(finish, AT_MOST_MS);
console.log('Flooding');
await Promise.all(Array.from({ length: AT_ONCE }, floodForEver));
