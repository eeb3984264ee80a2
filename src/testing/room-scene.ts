import { afterEach, beforeEach, expect } from 'vitest';
import { concatBytes } from '../codec/bytes.ts';
import { encodeMessage } from '../codec/wire.ts';
import { decodeFrame } from '../mpc/envelope.ts';
import type { PeerId } from '../net/network.ts';
import { decodeRoomMessage, type RoomMessage } from '../room/room-messages.ts';
import { reportOn } from '../wording/report.ts';
import { type Holder, RoomTable } from './holders.ts';
import type { Internet } from './internet.ts';
import { testEngine } from './parties.ts';
import { Simulation } from './simulation.ts';

// The room of the running test, and the three who meet in it.

export const MINUTE = 60_000;

export let sim: Simulation;
export let table: RoomTable;
export let internet: Internet;
export let ada: Holder;
export let ben: Holder;
export let cy: Holder;

/** Gives each test of the calling file a new room, which Ada has opened. */
export function inNewRooms(): void {
  beforeEach(async ({ task }) => {
    await testEngine();
    sim = new Simulation(task.name);
    table = new RoomTable(sim);
    internet = table.internet;
    ada = table.holders[0] as Holder;
  });
  afterEach(() => sim.end());
}

export async function fill(): Promise<void> {
  [ben, cy] = [await table.join('Ben'), await table.join('Cy')];
  await until(() =>
    [ada, ben, cy].every(
      ({ view }) =>
        view.phase === 'lobby' &&
        view.offer &&
        view.members.every((one) => one.unlinked.length === 0),
    ),
  );
}

export async function until(done: () => unknown, limitMs = MINUTE): Promise<void> {
  expect(await sim.runUntil(done, limitMs)).toBe(true);
}

export function names({ view }: Holder): string[] {
  return 'members' in view ? view.members.map(({ name }) => name) : [];
}

export function idOf({ mesh }: Holder): PeerId {
  return mesh.self;
}

/** Starts the ceremony, and acts just before `holder` first sends a message of this tag. */
export async function at(holder: Holder, tag: string, act: () => void): Promise<void> {
  let struck = false;
  holder.onStep = (step, bytes) => {
    const frame = bytes && decodeFrame(bytes);
    if (struck || !(frame?.kind === 'message' ? frame.tag : step).startsWith(tag)) return;
    struck = true;
    act();
  };
  for (const one of table.holders) one.accept();
  await until(() => struck);
}

export async function expectOneKey(holders = [ada, ben, cy]): Promise<void> {
  const made = await table.makeKey(holders);
  expect(made, holders.flatMap(({ room }) => reportOn(room.diagnose())).join('\n')).toBe(true);
  const results = holders.flatMap(({ view }) => (view.phase === 'save' ? view.result : []));
  expect(new Set(results.map(({ transcript }) => transcript.text)).size).toBe(1);
  expect(results.map(({ index }) => index)).toEqual([1, 2, 3]);
}

/** The key is made with no further acceptance, so it is the same attempt. */
export async function expectToGoOn(): Promise<void> {
  await until(() => [ada, ben, cy].every(({ view }) => view.phase === 'save'));
  await expectOneKey();
}

/** Changes what `from` says to `to` over their direct link. */
export function rewrite(from: string, to: string, change: (message: RoomMessage) => unknown): void {
  internet.tamper = (sender, receiver, packet) => {
    const message = sender === from && receiver === to && decodeRoomMessage(packet.subarray(1));
    const changed = message && change(message);
    return [changed ? concatBytes(packet.subarray(0, 1), encodeMessage(changed)) : packet];
  };
}
