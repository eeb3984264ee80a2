// 1,000 rooms of three sockets beside a flooder: no signal is lost, the server stays under 200 MB,
// and its memory returns. Then a hub makes an offer to each of 1,024 seats.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { requirePrivateNetwork } from '../scripts/namespace.ts';
import { builtCli } from '../scripts/paths.mjs';
import { times } from '../src/codec/lists.ts';
import { megabytesOf } from './load/memory.ts';
import { PORT, type Seat, send, takeSeat } from './load/sockets.ts';
import { daemon, listensOn } from './processes.ts';

const ROOMS = 1000;
const STAR_SEATS = 1024;
const MAX_MEGABYTES = 200;
/** Room for compiled code. The sockets, if they were kept, would take several times as much. */
const MAX_MEGABYTES_KEPT = 3;
/** A hello, a session description and its candidates, as long as they are when sealed. */
const SIGNAL_LENGTHS = [300, 2000, ...times(10, () => 500)];

/** Lets the trial ask what is still alive, which the size of the process does not tell. */
const REPORT_HEAP = `data:text/javascript,process.on('SIGUSR2', () => {
  gc(); gc();
  const { heapUsed, external } = process.memoryUsage();
  console.log('alive', heapUsed + external);
})`;

requirePrivateNetwork();
const server = await daemon(
  [process.execPath, '--expose-gc', '--import', REPORT_HEAP, builtCli, 'serve'],
  listensOn('127.0.0.1', PORT),
  { KEYMOOT_TURN: 'turn:relay.example', KEYMOOT_TURN_SECRET: 's'.repeat(32) },
);

const megabytes = (field: 'VmRSS' | 'VmHWM'): number => megabytesOf(server.pid, field);

async function waitUntil(isDone: () => boolean, seconds: number): Promise<void> {
  const deadline = performance.now() + seconds * 1000;
  while (!isDone() && performance.now() < deadline) await sleep(20);
}

async function megabytesAlive(): Promise<number> {
  const before = server.output().length;
  process.kill(server.pid, 'SIGUSR2');
  const reported = (): string | undefined =>
    /alive (\d+)\n/.exec(server.output().slice(before))?.[1];
  await waitUntil(() => reported() !== undefined, 30);
  return Number((Number(reported()) / 1e6).toFixed(1));
}

/** Each pair exchanges one link's signals. Gives their number, once all have come, in order. */
async function exchange(pairs: readonly (readonly [Seat, Seat])[]): Promise<number> {
  const routes = pairs.flatMap(([a, b]) => [[a, b] as const, [b, a] as const]);
  const signal = (step: number, to: Seat): string =>
    `${step}-${to.id}`.padEnd(SIGNAL_LENGTHS[step] ?? 0, 'x');
  let received = 0;
  for (const seat of new Set(pairs.flat())) {
    const steps = new Map<string, number>();
    seat.socket.on('message', (frame) => {
      const { type, from, sealed } = JSON.parse(String(frame));
      if (type !== 'relay') return;
      const step = steps.get(from) ?? 0;
      assert.equal(sealed, signal(step, seat));
      steps.set(from, step + 1);
      received++;
    });
  }
  for (const step of SIGNAL_LENGTHS.keys()) {
    for (const [from, to] of routes) {
      send(from.socket, { type: 'relay', to: to.id, sealed: signal(step, to) });
    }
    await sleep(0);
  }
  const sent = routes.length * SIGNAL_LENGTHS.length;
  await waitUntil(() => received === sent, 60);
  assert.equal(received, sent, 'Signals were lost.');
  return sent;
}

function leave(seats: readonly Seat[]): void {
  for (const { socket } of seats) {
    assert.equal(socket.readyState, socket.OPEN, 'An honest socket was closed.');
    socket.close();
  }
}

/** Seats arrive a few at a time, with 250 behind each address. */
async function takeSeats(count: number, roomOf: (index: number) => string): Promise<Seat[]> {
  const seats: Seat[] = [];
  while (seats.length < count) {
    const indices = times(Math.min(50, count - seats.length), (i) => seats.length + i);
    const arriving = indices.map((i) => takeSeat(roomOf(i), `127.1.0.${1 + Math.floor(i / 250)}`));
    seats.push(...(await Promise.all(arriving)));
  }
  return seats;
}

const idle = { resident: megabytes('VmRSS'), alive: await megabytesAlive() };
const seats = await takeSeats(3 * ROOMS, (index) => `room${Math.floor(index / 3)}`);
const flooder = await daemon(
  [process.execPath, '--import=tsx', join(import.meta.dirname, 'load', 'flooder.ts')],
  (output) => output.includes('Flooding'),
);
const signals = await exchange(
  seats.map((seat, i) => [seat, seats[i % 3 === 2 ? i - 2 : i + 1] as Seat]),
);
await waitUntil(() => flooder.output().includes('Turned away'), 60);
await flooder.stop();
leave(seats);
const flood = JSON.parse(flooder.output().trim().split('\n').at(-1) as string);
const peak = megabytes('VmHWM');
console.log(`${ROOMS} rooms of 3: all ${signals} signals came, in order. Peak ${peak} MB.`);
console.log(
  `The flooder sent ${flood.frames} frames (${Math.round(flood.bytes / 1e6)} MB), was cut off ` +
    `${flood.cutOff} times and turned away ${flood.turnedAway} times.`,
);
assert(flood.cutOff > 0 && flood.turnedAway > 0);
assert(peak < MAX_MEGABYTES);

// Node gives pages back by itself, once it has been idle for a while.
const hasReturned = (): boolean => megabytes('VmRSS') - idle.resident < (peak - idle.resident) / 2;
await waitUntil(hasReturned, 240);
const after = { resident: megabytes('VmRSS'), alive: await megabytesAlive() };
console.log(
  `Resident: ${idle.resident} MB before, ${after.resident} MB after. ` +
    `Alive: ${idle.alive} MB before, ${after.alive} MB after.`,
);
assert(hasReturned());
assert(after.alive - idle.alive < MAX_MEGABYTES_KEPT);

const [hub, ...spokes] = (await takeSeats(1 + STAR_SEATS, () => 'star')) as [Seat, ...Seat[]];
const offers = await exchange(spokes.map((spoke) => [hub, spoke]));
console.log(
  `A hub and ${STAR_SEATS} seats: all ${offers} signals came. Peak ${megabytes('VmHWM')} MB.`,
);
leave([hub, ...spokes]);
await server.stop();
