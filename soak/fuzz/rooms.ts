import assert from 'node:assert/strict';
import { decode } from '@msgpack/msgpack';
import { settingsFor } from '../../src/ceremony/choice.ts';
import { type Plan, settingsOfPlan } from '../../src/ceremony/custody/plan.ts';
import { concatBytes } from '../../src/codec/bytes.ts';
import { at, times } from '../../src/codec/lists.ts';
import type { RoomTable } from '../../src/testing/holders.ts';
import type { Internet } from '../../src/testing/internet.ts';
import { makeKey, testEngine } from '../../src/testing/parties.ts';
import { Simulation } from '../../src/testing/simulation.ts';
import { describeClosure } from '../../src/wording/closures.ts';
import { reportOn } from '../../src/wording/report.ts';
import { describeLastFailure } from '../../src/wording/rooms.ts';
import type { Attempt, Dice, Target } from './dice.ts';
import { mutateBytes, mutateJson, mutateMessage } from './mutate.ts';
import { tinyRooms } from './tiny.ts';

// Real rooms over a simulated internet, so that what a schema lets through reaches the code that
// acts on it. A clean run lists the messages by kind. Each case replays it, and damages one of them.

/** How long a room goes on after the damage: some dozens of hops. */
const AFTERMATH_MS = 400;
const MAX_DAMAGED_COPIES = 4;

/** Gives the messages to send in place of this one. `damaged` makes a bad copy of it. */
type Meddle = <T>(kind: string, message: T, damaged: (dice: Dice) => T) => T[];
type Tap = (internet: Internet, meddle: Meddle) => void;

interface Scene {
  readonly table: RoomTable;
  gather(): Promise<unknown>;
}
type Stage = (sim: Simulation) => Scene;

/** A packet's first byte says where it goes. */
export function damagedPacket(packet: Uint8Array, dice: Dice): Uint8Array {
  if (dice.oneIn(5)) return mutateBytes(packet, dice);
  return concatBytes(packet.subarray(0, 1), mutateMessage(packet.subarray(1), dice));
}

/** A message's field names tell, say, a status in the lobby from one in the last step. */
function shapeOf(value: unknown, depth = 2): string {
  if (depth === 0 || Object.getPrototypeOf(value ?? 0) !== Object.prototype) return '';
  return Object.entries(value as object)
    .map(([name, field]) => `${name}(${shapeOf(field, depth - 1)})`)
    .join();
}

const peers: Tap = (internet, meddle) => {
  internet.tamper = (from, _to, packet) => {
    const shape = packet[0] === 0 ? shapeOf(decode(packet.subarray(1))) : packet[0];
    return meddle(`${from === 'Ada'} ${shape}`, packet, (dice) => damagedPacket(packet, dice));
  };
};

const server: Tap = (internet, meddle) => {
  internet.tamperWithServer = (text) =>
    meddle(JSON.parse(text).type, text, (dice) =>
      new TextDecoder().decode(mutateJson(Buffer.from(text), dice)),
    );
};

export function assertNoFault(shown: unknown): void {
  const text = JSON.stringify(shown, (_, value) => (typeof value === 'bigint' ? 0 : value));
  assert.doesNotMatch(text, /internal fault/);
}

/** Plays a room until it has a key or `isOver`, and says whether nobody met any trouble. */
async function play(
  stage: Stage,
  tap: Tap,
  meddle: Meddle,
  isOver: () => boolean,
): Promise<boolean> {
  const sim = new Simulation('fuzz');
  try {
    const { table, gather } = stage(sim);
    const { internet, holders } = table;
    const troubles = new Set<string>();
    tap(internet, meddle);
    await gather();
    const look = (): boolean => {
      for (const holder of holders) {
        const { view } = holder;
        if (view.phase === 'closed') troubles.add(describeClosure(view.closure));
        if (view.phase === 'lobby' && view.lastFailure)
          troubles.add(describeLastFailure(view.lastFailure));
        holder.accept();
      }
      return holders.every(({ view }) => view.phase === 'save' || view.phase === 'coordinated');
    };
    const ended = await sim.runUntil(() => look() || isOver(), 60_000);
    await sim.runUntil(look, AFTERMATH_MS);
    for (const { room, view } of holders) if (view.phase === 'save') room.markSaved();
    await sim.run(AFTERMATH_MS);

    assertNoFault([
      ...troubles,
      ...holders.map(({ view, room }) => [view, reportOn(room.diagnose())]),
    ]);
    const keys = holders.flatMap(({ view }) =>
      'result' in view ? view.result.publicKey.text : [],
    );
    assert(new Set(keys).size <= 1, 'The holders have different keys.');
    for (const holder of holders) holder.crash();
    return ended && troubles.size === 0;
  } finally {
    sim.end();
  }
}

async function prepare(staging: () => Promise<Stage>, tap: Tap): Promise<Attempt> {
  await testEngine();
  const stage = await staging();
  const counts = new Map<string, number>();
  const count: Meddle = (kind, message) => {
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    return [message];
  };
  assert(await play(stage, tap, count, () => false), 'The room fails with nobody meddling.');

  return async (dice) => {
    const [chosen, total] = dice.pick([...counts]);
    let ahead = dice.below(total);
    const strike: Meddle = (kind, message, damaged) => {
      if (kind !== chosen || ahead-- !== 0) return [message];
      const copies = times(1 + dice.below(MAX_DAMAGED_COPIES), () => damaged(dice));
      return dice.oneIn(2) ? copies : [...copies, message];
    };
    const isUntroubled = await play(stage, tap, strike, () => ahead < 0);
    assert(ahead < 0, 'The replay never came to the chosen message.');
    return isUntroubled;
  };
}

/** Ada and Cy have no direct link, so that packets are passed on too. */
async function mesh(): Promise<Stage> {
  const { RoomTable } = await tinyRooms();
  return (sim) => {
    const table = new RoomTable(sim);
    table.internet.blocked.add('Ada Cy');
    return { table, gather: () => table.join('Ben').then(() => table.join('Cy')) };
  };
}

async function star(): Promise<Stage> {
  const { RoomTable, TINY_SIZE } = await tinyRooms();
  const settings = { ...settingsFor({ coordinated: true, threshold: 2 }), bits: TINY_SIZE };
  return (sim) => {
    const table = new RoomTable(sim, settings.parties, { settings });
    const gather = async (): Promise<void> => {
      for (const name of ['Ben', 'Cy', 'Dee']) await table.join(name);
    };
    return { table, gather };
  };
}

async function reshare(): Promise<Stage> {
  const { RoomTable, TINY_SIZE } = await tinyRooms();
  const old = await makeKey({ bits: TINY_SIZE });
  const [{ share }, { share: cys }] = [at(old, 0), at(old, 2)];
  const roles = ['leaves', 'absent', 'stays'] as const;
  const plan: Plan = { kind: 'reshare', roles: [...roles], newcomers: 1, threshold: 2 };
  const settings = settingsOfPlan(share.key, plan);
  return (sim) => {
    const table = new RoomTable(sim, settings.parties, { settings, share });
    return { table, gather: () => table.join('Dee').then(() => table.join('Cy', cys)) };
  };
}

function target(name: string, cases: number, staging: () => Promise<Stage>, tap: Tap): Target {
  return { name: `room ${name}`, cases, isSlow: true, prepare: () => prepare(staging, tap) };
}

export const roomTargets: Target[] = [
  target('and peer', 50, mesh, peers),
  target('and server', 30, mesh, server),
  target('and coordinator', 50, star, peers),
  target('for a reshare', 30, reshare, peers),
];
