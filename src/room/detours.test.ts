import { expect, test } from 'vitest';
import {
  ada,
  ben,
  cy,
  expectOneKey,
  fill,
  idOf,
  inNewRooms,
  internet,
  sim,
  table,
  until,
} from '../testing/room-scene.ts';

inNewRooms();

test('a pair with no direct link is named, and goes through a third who cannot read it', async () => {
  const passed = [];
  internet.blocked.add('Ada Cy');
  internet.tamper = (from, _, packet) => {
    if (from === 'Ben' && packet[0] === 3) passed.push(Buffer.from(packet).toString('latin1'));
    return [packet];
  };
  await fill();
  await sim.run(1000);
  expect(ben.view.members.map(({ detours }) => detours)).toEqual([
    [{ to: idOf(cy), via: idOf(ben) }],
    [],
    [{ to: idOf(ada), via: idOf(ben) }],
  ]);
  await expectOneKey();
  expect(passed.length).toBeGreaterThan(40);
  expect(passed.join()).not.toMatch(/status|frame|search/);
});

test('a guest who cannot reach the host is told, and gets in once a third holder comes', async () => {
  internet.blocked.add('Ada Ben');
  const guest = await table.join('Ben');
  expect(guest.view).toEqual({ phase: 'joining', unreachable: 'Ada' });
  expect(ada.view.members[1].unlinked).toEqual([idOf(ada)]);
  await table.join('Cy');
  await until(() => guest.view.offer);
});

test('links that break unnoticed at their far ends are rebuilt, whichever end began them', async () => {
  await fill();
  for (const holder of [ada, ben, cy]) {
    internet.crashLinks(holder.name);
    await sim.run(3000);
    expect([...holder.mesh.contacts.values()].map(({ direct }) => direct)).toEqual([true, true]);
  }
  await expectOneKey();
});
