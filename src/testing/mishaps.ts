import assert from 'node:assert/strict';
import { settingsFor } from '../ceremony/choice.ts';
import { type Plan, settingsOfPlan } from '../ceremony/custody/plan.ts';
import { at } from '../codec/lists.ts';
import { parse } from '../formats/load.ts';
import type { DropCause } from '../keys/dropped.ts';
import { type KeyFacts, sharesIdIn } from '../keys/facts.ts';
import { type KeyShare, sharesId } from '../keys/group-key.ts';
import { checkKey, checkShare } from '../keys/key-checks.ts';
import { checkTranscript } from '../keys/transcript.ts';
import { decodeFrame } from '../mpc/envelope.ts';
import type { RoomView } from '../room/room-view.ts';
import { reportOn } from '../wording/report.ts';
import { Consents } from './consents.ts';
import { type Holder, RoomTable, TINY_SIZE } from './holders.ts';
import { makeKey, testEngine } from './parties.ts';
import { planCheats } from './room-cheats.ts';
import { Simulation } from './simulation.ts';
import { Watchdog } from './watchdog.ts';

const MINUTE = 60_000;
const NAMES = ['Ben', 'Cy', 'Dee'];

/** Holders and threshold. The small ones are quick, and only the last has room for two cheaters. */
const CHEATED_SHAPES = [
  [3, 2],
  [3, 2],
  [4, 2],
  [4, 2],
  [4, 2],
  [5, 3],
] as const;

type Mishap = (sim: Simulation, table: RoomTable, victim: Holder) => void;

const reopenLater = (sim: Simulation, victim: Holder): void => {
  const { room } = victim;
  sim.after(
    sim.roll(2) ? sim.roll(2000) : sim.roll(7 * MINUTE),
    () => victim.room === room && victim.open(),
  );
};

const MISHAPS: Readonly<Record<string, Mishap>> = {
  crash(sim, _, victim) {
    victim.crash();
    reopenLater(sim, victim);
  },
  reload(sim, _, victim) {
    victim.room.leave();
    reopenLater(sim, victim);
  },
  cut(sim, { internet, holders }, victim) {
    internet.cut(victim.name, sim.roll(2) ? at(holders, sim.roll(holders.length)).name : undefined);
  },
  offline(sim, { internet }, { device }) {
    internet.unplug(device);
    sim.after(sim.roll(7 * MINUTE), () => {
      device.offline = device.dead;
    });
  },
  freeze(sim, _, { device }) {
    device.freeze();
    sim.after(sim.roll(3 * MINUTE), () => device.wake());
  },
  restart(sim, { internet }) {
    internet.stopServer();
    sim.after(sim.roll(2 * MINUTE), () => {
      internet.serverUp = true;
    });
  },
};

export interface Story {
  readonly mishaps: readonly string[];
  /** How many times a ceremony was begun. */
  readonly attempts: number;
  /** Whether someone finished from the store, after the last step broke off. */
  readonly gathered: boolean;
  readonly fingerprint: string;
  /** Why each holder was dropped. */
  readonly dropped: readonly DropCause[];
}

/**
 * One ceremony with delays, repeated messages and up to four mishaps, half of them in the last step.
 * Throws unless every holder ends with a working share of one key, and no other key was ever signed.
 */
export function troubledCeremony(seed: number): Promise<Story> {
  return troubled(seed, (sim) => {
    const parties = sim.roll(8) === 0 ? 4 : 3;
    return {
      table: new RoomTable(sim, parties),
      guests: NAMES.slice(0, parties - 1).map((name) => [name]),
    };
  });
}

/**
 * The same with fewer cheaters than the threshold, in a room that may or may not drop them. Whoever
 * is not dropped must end with the key, and no honest holder may be named.
 */
export function cheatedCeremony(seed: number): Promise<Story> {
  return troubled(seed, (sim) => {
    const [parties, threshold] = at(CHEATED_SHAPES, sim.roll(CHEATED_SHAPES.length));
    const fewest = sim.roll(3) ? threshold + sim.roll(parties - threshold) : undefined;
    const settings = { ...settingsFor({ parties, threshold, fewest }), bits: TINY_SIZE };
    return {
      table: new RoomTable(sim, parties, { settings }),
      guests: [...NAMES, 'Eve'].slice(0, parties - 1).map((name) => [name]),
      cheaters: 1 + sim.roll(threshold - 1),
    };
  });
}

/** As `troubledCeremony`, in a star, where Ada coordinates and has no share. She too may be a cheater. */
export function troubledCrowd(seed: number, cheaters = 0): Promise<Story> {
  const settings = { ...settingsFor({ coordinated: true, threshold: 2 }), bits: TINY_SIZE };
  return troubled(seed, (sim) => ({
    table: new RoomTable(sim, 3, { settings }),
    guests: NAMES.map((name) => [name]),
    cheaters,
  }));
}

let oldShares: Promise<KeyShare[]> | undefined;

/**
 * The same for new shares of an old key, whose files nothing writes to. In the reshare Ben hands
 * over and leaves, Cy has lost a share and comes as a newcomer, and Dee is new. A coordinator
 * has no share, so Ada then comes a second time, with hers.
 */
export async function troubledChange(
  seed: number,
  kind: Plan['kind'],
  coordinated = false,
): Promise<Story> {
  oldShares ??= makeKey({ bits: TINY_SIZE }).then((made) => made.map(({ share }) => share));
  const shares = await oldShares;
  const [ada, ben, cy] = [at(shares, 0), at(shares, 1), at(shares, 2)];
  const plan: Plan =
    kind === 'refresh'
      ? { kind }
      : { kind, roles: ['stays', 'leaves', 'absent'], newcomers: 2, threshold: 2 };
  const settings = settingsOfPlan(ada.key, { ...plan, coordinated });
  const guests: Company['guests'] =
    kind === 'refresh'
      ? [
          ['Cy', cy],
          ['Ben', ben],
        ]
      : [['Cy'], ['Ben', ben], ['Dee']];
  return troubled(seed, (sim) => ({
    table: new RoomTable(sim, settings.parties, { settings, share: coordinated ? undefined : ada }),
    guests: coordinated ? [...guests, ['Ada again', ada]] : guests,
  }));
}

interface Company {
  readonly table: RoomTable;
  readonly guests: readonly [name: string, share?: KeyShare][];
  readonly cheaters?: number;
}

async function troubled(seed: number, gather: (sim: Simulation) => Company): Promise<Story> {
  await testEngine();
  const sim = new Simulation(seed);
  try {
    const { table, guests, cheaters = 0 } = gather(sim);
    const { internet, holders } = table;
    internet.delayMs = 1 + sim.roll(200);
    internet.tamper = (_from, _to, message) =>
      sim.roll(20) === 0 ? [message, message] : [message];
    if (!table.coordinator && sim.roll(5) === 0)
      internet.blocked.add(at(['Ada Cy', 'Ben Cy'], sim.roll(2)));
    for (const guest of guests) await table.join(...guest);
    const mishaps = planMishaps(sim, table);
    const watch = new Watchdog(holders, planCheats(table, cheaters, mishaps));
    const consents = new Consents(sim);

    let [attempts, gathered, running] = [0, false, false];
    const done = await sim.runUntil(
      () => {
        watch.look();
        for (const holder of holders) {
          if (!consents.isWaiting(holder)) keepTrying(sim, holder);
        }
        const views = holders.map(({ view }) => view).filter((view) => !isDropped(view));
        // Two who reached each other only through a dropped holder must find another network.
        if (views.some(isDownToTwo)) internet.blocked.clear();
        const runs = views.every(({ phase }) => phase === 'ceremony');
        if (runs && !running) attempts++;
        running = runs || (running && views.every(({ phase }) => phase !== 'lobby'));
        gathered ||= views.some((view) => view.phase === 'ceremony' && view.awaitingSignatures);
        return views.every(({ phase }) => phase === 'save' || phase === 'coordinated');
      },
      (cheaters ? 180 : 60) * MINUTE,
    );
    const reports = holders.flatMap(({ room }) => reportOn(room.diagnose()));
    assert(done, ['It hung.', ...mishaps, ...reports].join('\n'));
    sim.end();
    const sharers = holders.filter(({ view }) => view.phase === 'save');
    await watch.checkStores();
    const { fingerprint, dropped = [] } = await checkOutcome(sharers);
    return { mishaps, attempts, gathered, fingerprint, dropped: dropped.map(({ cause }) => cause) };
  } catch (error) {
    throw new Error(`Seed ${seed}: ${(error as Error).message}`, { cause: error });
  } finally {
    sim.end();
  }
}

/** One who hears it from too few holders takes it for a removal. */
const isDropped = (view: RoomView): boolean =>
  view.phase === 'closed' && ['dropped', 'removed'].includes(view.closure.code);

/** The other may not know yet, if the last consent had to pass through the dropped holder. */
const isDownToTwo = (view: RoomView): boolean => 'settings' in view && view.settings.parties === 2;

/** Pages that could not reach the server, and that their holders will open again. */
const retrying = new WeakSet<object>();

function keepTrying(sim: Simulation, holder: Holder): void {
  const { view, room } = holder;
  holder.accept();
  if (
    view.phase !== 'closed' ||
    !['unreachable', 'busy', 'lost'].includes(view.closure.code) ||
    retrying.has(room)
  )
    return;
  retrying.add(room);
  sim.after(20_000, () => holder.room === room && holder.open());
}

function planMishaps(sim: Simulation, table: RoomTable): string[] {
  const happened: string[] = [];
  const kinds = ['crash', ...Object.keys(MISHAPS)];
  for (let left = 1 + sim.roll(4); left > 0; left--) {
    const kind = at(kinds, sim.roll(kinds.length));
    const victim = at(table.holders, sim.roll(table.holders.length));
    const strike = (when: string): void => {
      if (victim.view.phase === 'closed' || !victim.memory) return;
      happened.push(`${kind} of ${victim.name} at ${when}`);
      MISHAPS[kind]?.(sim, table, victim);
    };
    // A coordinator takes no steps, so is struck at a holder's.
    const pacer =
      victim === table.coordinator ? at(table.holders, 1 + sim.roll(NAMES.length)) : victim;
    const moment = at(['lobby', 'anywhere', 'anywhere', 'last', 'last', 'last'], sim.roll(6));
    if (moment === 'lobby')
      sim.after(sim.roll(4 * table.internet.delayMs), () => strike('the start'));
    else atStep(pacer, moment === 'last', sim.roll(moment === 'last' ? 17 : 90), strike);
  }
  return happened;
}

/** Calls `strike` at a holder's `count`-th write or frame, counted from the start or the last step. */
function atStep(
  holder: Holder,
  fromLast: boolean,
  count: number,
  strike: (when: string) => void,
): void {
  const before = holder.onStep;
  let left = count;
  let counting = !fromLast;
  holder.onStep = (step, bytes) => {
    before(step, bytes);
    counting ||= /^before set (share|last-step)/.test(step);
    if (!counting || left-- !== 0) return;
    const frame = bytes && decodeFrame(bytes);
    strike(frame?.kind === 'message' ? `"${frame.tag}"` : step.replace(/share-.*/, 'share'));
  };
}

export async function checkOutcome(holders: readonly Holder[]): Promise<KeyFacts> {
  const engine = await testEngine();
  const results = holders.flatMap(({ view }) => (view.phase === 'save' ? [view.result] : []));
  const { key, publicKey, transcript } = at(results, 0);
  assert.equal(new Set(results.map(({ index }) => index)).size, holders.length);
  assert(holders.length >= key.holders.length, 'A holder of the key was turned out.');
  for (const result of results) {
    assert.equal(result.publicKey.text, publicKey.text, 'The holders have different keys.');
    assert.equal(result.transcript.text, transcript.text, 'The transcripts differ.');
  }
  const { value: record } = await parse(new File([transcript.text], 'it'), ['transcript']);
  await checkKey(record.key);
  await checkTranscript(record);
  for (const [i, { name, vault }] of holders.entries()) {
    const signed = (await vault.shares()).filter(({ key }) => key.signatures.length > 0);
    const ids = signed.map(({ key }) => sharesId(key));
    const due = at(results, i).index <= key.holders.length ? [sharesIdIn(key)] : [];
    assert.deepEqual(ids, due, `${name} lacks the share, or has one of another signed key.`);
    for (const share of signed) await checkShare(engine, share);
  }
  return key;
}
