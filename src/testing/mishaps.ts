import assert from 'node:assert/strict';
import { checkKey, checkShare } from '../ceremony/key-checks.ts';
import { checkTranscript } from '../ceremony/transcript.ts';
import { at } from '../codec/lists.ts';
import { parse } from '../files/load.ts';
import { decodeFrame } from '../mpc/envelope.ts';
import { keyId } from '../paillier/public-key.ts';
import { type Holder, RoomTable } from './holders.ts';
import { testEngine } from './parties.ts';
import { Simulation } from './simulation.ts';

const MINUTE = 60_000;
const NAMES = ['Ben', 'Cy', 'Dee'];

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
}

/**
 * One ceremony with delays, repeated messages and up to four mishaps, half of them in the last step.
 * Throws unless every holder ends with a working share of one key, and no other key was ever signed.
 */
export async function troubledCeremony(seed: number): Promise<Story> {
  await testEngine();
  const sim = new Simulation(seed);
  try {
    const parties = sim.roll(8) === 0 ? 4 : 3;
    const table = new RoomTable(sim, parties);
    const { internet, holders } = table;
    internet.delayMs = 1 + sim.roll(200);
    internet.tamper = (_from, _to, message) =>
      sim.roll(20) === 0 ? [message, message] : [message];
    if (sim.roll(5) === 0) internet.blocked.add(at(['Ada Cy', 'Ben Cy'], sim.roll(2)));
    for (const name of NAMES.slice(0, parties - 1)) await table.join(name);
    const mishaps = planMishaps(sim, table);

    let [attempts, gathered, running] = [0, false, false];
    const done = await sim.runUntil(() => {
      for (const holder of holders) keepTrying(sim, holder);
      const views = holders.map(({ view }) => view);
      const runs = views.every(({ phase }) => phase === 'ceremony');
      if (runs && !running) attempts++;
      running = runs || (running && views.every(({ phase }) => phase !== 'lobby'));
      gathered ||= views.some((view) => view.phase === 'ceremony' && view.awaitingSignatures);
      return views.every(({ phase }) => phase === 'save');
    }, 60 * MINUTE);
    const reports = holders.flatMap(({ room }) => room.report());
    assert(done, ['It hung.', ...mishaps, ...reports].join('\n'));
    sim.end();
    return { mishaps, attempts, gathered, fingerprint: await checkOutcome(holders) };
  } catch (error) {
    throw new Error(`Seed ${seed}: ${(error as Error).message}`, { cause: error });
  } finally {
    sim.end();
  }
}

/** Pages that could not reach the server, and that their holders will open again. */
const retrying = new WeakSet<object>();

function keepTrying(sim: Simulation, holder: Holder): void {
  const { view, room } = holder;
  holder.accept();
  if (view.phase !== 'closed' || !view.message.includes('server') || retrying.has(room)) return;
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
    const moment = at(['lobby', 'anywhere', 'anywhere', 'last', 'last', 'last'], sim.roll(6));
    if (moment === 'lobby')
      sim.after(sim.roll(4 * table.internet.delayMs), () => strike('the start'));
    else atStep(victim, moment === 'last', sim.roll(moment === 'last' ? 17 : 90), strike);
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
    counting ||= step.startsWith('before set share');
    if (!counting || left-- !== 0) return;
    const frame = bytes && decodeFrame(bytes);
    strike(frame?.kind === 'message' ? `"${frame.tag}"` : step.replace(/share-.*/, 'share'));
  };
}

async function checkOutcome(holders: readonly Holder[]): Promise<string> {
  const engine = await testEngine();
  const results = holders.flatMap(({ view }) => (view.phase === 'save' ? [view.result] : []));
  const { key, publicKey, transcript } = at(results, 0);
  assert.equal(new Set(results.map(({ index }) => index)).size, holders.length);
  for (const result of results) {
    assert.equal(result.publicKey.text, publicKey.text, 'The holders have different keys.');
    assert.equal(result.transcript.text, transcript.text, 'The transcripts differ.');
  }
  const { value: record } = await parse(new File([transcript.text], 'it'), ['transcript']);
  await checkKey(record.key);
  await checkTranscript(record);
  for (const { name, vault } of holders) {
    const signed = (await vault.shares()).filter(({ key }) => key.signatures.length > 0);
    const ids = signed.map(({ key }) => keyId(key));
    assert.deepEqual(ids, [key.id], `${name} lacks the share, or has one of another signed key.`);
    await checkShare(engine, at(signed, 0));
  }
  return key.fingerprint;
}
