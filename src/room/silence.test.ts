import { beforeEach, expect, test } from 'vitest';
import {
  ada,
  at,
  ben,
  cy,
  expectToGoOn,
  fill,
  inNewRooms,
  internet,
  MINUTE,
  sim,
  until,
} from '../testing/room-scene.ts';

inNewRooms();
beforeEach(fill);

const silent = ({ view }) => view.members.filter((one) => one.silent).map(({ name }) => name);

test('nobody who is merely idle is taken for silent', async () => {
  const seen = new Set();
  ada.room.subscribe(() => seen.add(silent(ada).join()));
  internet.blocked.add('Ada Cy');
  internet.cut('Ada', 'Cy');
  await until(() => ada.view.members[0].detours.length > 0);
  seen.clear();
  await sim.run(MINUTE);
  expect([...seen].join('')).toBe('');
  expect(silent(ada)).toEqual([]);
});

test('a stopped holder is named within seconds, and no longer once they go on', async () => {
  await at(cy, 'search', () => cy.device.freeze());
  await until(() => silent(ada).length > 0 && silent(ben).length > 0, 8_000);
  expect([silent(ada), ada.view.waitingFor]).toEqual([['Cy'], [3]]);
  cy.device.wake();
  await until(() => silent(ada).length === 0, 500);
  await expectToGoOn();
});

test('a stopped holder who still offers a way to a dead one hides neither', async () => {
  await at(cy, 'search', () => {
    cy.device.freeze();
    ben.crash();
  });
  await until(() => ada.view.members[1].gone && silent(ada).includes('Cy'), 16_000);
  expect(ada.view.waitingFor).toEqual([2, 3]);
});

test('a lost server is told during the ceremony', async () => {
  await at(cy, 'search', () => cy.device.freeze());
  expect(ada.view.serverLost).toBe(false);
  internet.stopServer();
  await until(() => ada.view.serverLost, 1_000);
  expect(ada.view.phase).toBe('ceremony');
});
