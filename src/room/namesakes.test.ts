import { afterEach, describe, expect, test } from 'vitest';
import { settingsFor } from '../ceremony/choice.ts';
import { settingsOfPlan } from '../ceremony/custody/plan.ts';
import { RoomTable, TINY_SIZE } from '../testing/holders.ts';
import { makeKey } from '../testing/parties.ts';
import { Simulation } from '../testing/simulation.ts';
import { partIn, yetToCome } from '../wording/rooms.ts';
import { namesakeIn } from './namesakes.ts';

const MINUTE = 60_000;
const NAMESAKE = { phase: 'outside', why: 'namesake' };
const old = (await makeKey({ bits: TINY_SIZE })).map(({ share }) => share);

let sim: Simulation | undefined;
afterEach(() => sim?.end());

const until = async (done) => expect(await sim.runUntil(done, MINUTE)).toBe(true);
const ids = ({ view }) => view.members.map(({ id }) => id);
const areAlike = (a, b) => namesakeIn([{ name: a }], { name: b }) !== undefined;

test.each([
  ['Ben', 'BEN'],
  ['Ben Okri', 'ben  okri'],
  ['Ben Okri', 'Ben\u00a0Okri.'],
  ['Ben', 'B\u0435n'],
  ['Ben', '\u0392EN'],
  ['Ben', 'Ｂｅｎ'],
  ['Ben', '𝐁𝐞𝐧'],
  ['Ben', 'Be\u200dn\u3164'],
  ['Ben', 'Bén'],
  ['Alice', 'AIice'],
  ['Ali', 'ALI'],
  ['Tom', 'Torn'],
  ['Vic', '\u03bdic'],
  ['Иван', 'ИВАН'],
  ['Strauß', 'STRAUSS'],
])('%s could be taken for %s', (a, b) => {
  expect([areAlike(a, b), areAlike(b, a)]).toEqual([true, true]);
});

test.each([
  ['Ben', 'Ben K'],
  ['Ben', 'Bea'],
  ['Holder 1', 'Holder 11'],
  ['王伟', '王芳'],
  ['रीना', 'राना'],
  ['🙂', '🦊'],
])('%s is not %s', (a, b) => expect(areAlike(a, b)).toBe(false));

describe.each([
  ['a mesh', undefined, ['Ben', 'Cy']],
  ['a star', true, ['Ben', 'Cy', 'Dee']],
])('in %s', (_, coordinated, guests) => {
  async function fill() {
    sim = new Simulation(1);
    const settings = { ...settingsFor({ coordinated }), bits: TINY_SIZE };
    const table = new RoomTable(sim, 3, { settings });
    for (const name of guests) await table.join(name);
    const everyone = [...table.holders];
    await until(() => everyone.every(({ view }) => view.offer));
    const [host, ben] = everyone;
    return { table, everyone, host, ben };
  }

  async function crashInSearch({ everyone, ben }) {
    ben.onStep = () => ben.view.progress?.stage === 'search' && ben.crash();
    for (const one of everyone) one.accept();
    await until(() => ben.device.dead);
    ben.onStep = () => {};
    await sim.run(20_000);
  }

  test('a namesake never gets an absent seat, the host is told, and its holder comes back', async () => {
    const { table, everyone, host, ben } = await fill();
    const before = ids(host);
    ben.room.leave();
    const namesake = await table.join('b\u0435N');
    await table.join('Eve');
    await sim.run(3 * MINUTE);
    expect(namesake.view).toEqual(NAMESAKE);
    expect(host.view.namesakes).toEqual([
      { id: namesake.mesh.self, name: 'b\u0435N', holder: 'Ben', seat: ben.mesh.self },
    ]);
    ben.open();
    await until(() => ben.view.offer);
    expect(ids(host)).toEqual(before);
    expect(host.view.namesakes).toMatchObject([{ holder: 'Ben', seat: undefined }]);
    expect(await table.makeKey(everyone)).toBe(true);
  });

  test('nor an empty seat, however long the holder has been away', async () => {
    const { table, everyone, host, ben } = await fill();
    host.room.remove(everyone[2].mesh.self);
    ben.room.leave();
    await sim.run(3 * MINUTE);
    expect((await table.join('Ben')).view).toEqual(NAMESAKE);
    expect((await table.join('Ben K')).view.phase).toBe('lobby');
  });

  test('the host gives the seat to a holder who lost their device, ahead of one who waited', async () => {
    const room = await fill();
    const { table, everyone, host, ben } = room;
    const eve = await table.join('Eve');
    await crashInSearch(room);
    const anew = await table.join('Ben');
    expect([anew.view, host.view.phase]).toEqual([NAMESAKE, 'ceremony']);
    const [{ seat }] = host.view.namesakes;
    host.room.stop();
    host.room.remove(seat);
    expect(await table.makeKey(everyone.with(1, anew))).toBe(true);
    expect(eve.view.phase).toBe('outside');
    ben.open();
    await until(() => ben.view.phase === 'outside');
  });

  test('a holder who crashed in the ceremony is back in seconds with their own key', async () => {
    const room = await fill();
    await crashInSearch(room);
    const start = sim.now;
    room.ben.open();
    await until(() => room.everyone.every(({ view }) => view.offer));
    expect(sim.now - start).toBeLessThan(5_000);
  });

  test('whoever leaves for good frees their seat and their name at once', async () => {
    const { table, host, ben } = await fill();
    ben.room.leave();
    ben.leavesForGood = true;
    ben.open();
    await until(() => ben.view.offer);
    ben.room.leave();
    await sim.run(1000);
    expect(ids(host)).toHaveLength(2);
    expect((await table.join('Ben')).view.phase).toBe('lobby');
  });
});

test("a reshare keeps old holders' names for them, and says what each person brings", async () => {
  sim = new Simulation(1);
  const plan = {
    kind: 'reshare',
    roles: ['leaves', 'absent', 'stays'],
    newcomers: 2,
    threshold: 2,
  };
  const settings = settingsOfPlan(old[0].key, plan);
  const table = new RoomTable(sim, settings.parties, { settings, share: old[0] });
  const [host] = table.holders;
  expect((await table.join('cy')).view).toEqual(NAMESAKE);
  expect(host.view.namesakes).toMatchObject([{ name: 'cy', holder: 'Cy', seat: undefined }]);
  expect(yetToCome(host.view)).toMatchObject([{ name: 'Cy' }]);
  for (const name of ['Ben', 'Dee']) await table.join(name);
  await table.join('Cy', old[2]);
  expect(host.view.members.map((one) => `${one.name}: ${partIn(settings, one)}`)).toEqual([
    'Cy: stays, and brings share 3',
    "Ben: new, with no share, under an old holder's name",
    'Dee: new, with no share',
    'Ada: leaves, and brings share 1',
  ]);
});
