import { beforeEach, describe, expect, test } from 'vitest';
import { decodeFrame, encodeFrame } from '../mpc/envelope.ts';
import {
  ada,
  at,
  ben,
  cy,
  expectOneKey,
  expectToGoOn,
  fill,
  inNewRooms,
  internet,
  MINUTE,
  rewrite,
  sim,
  until,
} from '../testing/room-scene.ts';
import { failureOn } from '../testing/views.ts';
import { reportOn } from '../wording/report.ts';

inNewRooms();

describe('the ceremony goes on from where it was', () => {
  beforeEach(fill);

  test('over rebuilt links, after the server has restarted', async () => {
    await at(cy, 'search', () => {
      internet.stopServer();
      internet.cut('Cy');
    });
    await sim.run(2 * MINUTE);
    expect(ada.view.waitingFor).toEqual([3]);
    internet.serverUp = true;
    await expectToGoOn();
  });

  test('when a link drops while the server stays down, and the link is mended', async () => {
    internet.stopServer();
    await at(cy, 'search', () => internet.cut('Ada', 'Cy'));
    await expectToGoOn();
    await sim.run(MINUTE);
    expect(ada.view.members.flatMap(({ detours, unlinked }) => [...detours, ...unlinked])).toEqual(
      [],
    );
  });

  test('after a holder has had no signal for four minutes', async () => {
    await at(ben, 'search', () => internet.unplug(ben.device));
    await sim.run(4 * MINUTE);
    ben.device.offline = false;
    await expectToGoOn();
  });

  test('after a page is frozen for three minutes, and waited for by name', async () => {
    await at(cy, 'search', () => cy.device.freeze());
    await sim.run(3 * MINUTE);
    expect([ada, ben].map(({ view }) => view.waitingFor)).toEqual([[3], [3]]);
    cy.device.wake();
    await expectToGoOn();
  });

  test('when a throttled page wakes only once a minute, for longer than any one wait', async () => {
    await at(cy, 'search', () => cy.device.freeze());
    for (let minute = 0; minute < 12; minute++) {
      await sim.run(MINUTE);
      expect([ada.view.phase, ada.view.waitingFor]).toEqual(['ceremony', [3]]);
      cy.device.wake();
      cy.device.freeze();
    }
    cy.device.wake();
    await expectToGoOn();
  });
});

describe('a failure is told to everyone', () => {
  beforeEach(fill);

  test.each([
    [
      'cut off halfway',
      (frame) => frame.subarray(0, frame.length >> 1),
      'sent a malformed message.',
    ],
    [
      'out of turn',
      (frame) => encodeFrame({ ...decodeFrame(frame), sequence: 99 }),
      'sent a "search',
    ],
  ])('a message that is %s names the step and the sender', async (_, spoil, deed) => {
    rewrite(
      'Cy',
      'Ada',
      ({ frame }) =>
        frame &&
        decodeFrame(frame).tag?.startsWith('search') && { kind: 'frame', frame: spoil(frame) },
    );
    await at(cy, 'search', () => {});
    await until(() => [ada, ben, cy].every(({ view }) => view.offer));
    for (const { view, room } of [ada, ben, cy]) {
      expect(failureOn(view)).toContain(`Cy (holder 3) ${deed}`);
      expect(view.lastFailure.failure.stage).toBe('search');
      expect(reportOn(room.diagnose()).at(-1)).toContain(`Holder 3 ${deed}`);
      expect(reportOn(room.diagnose()).join()).not.toMatch(/Ada|Ben|Cy|[\w-]{20}/);
    }
  });

  test('a holder who never comes back is named after five minutes', async () => {
    await at(cy, 'search', () => cy.crash());
    await until(() => [ada, ben].every(({ view }) => failureOn(view)), 6 * MINUTE);
    for (const { view } of [ada, ben])
      expect(failureOn(view)).toContain('Cy (holder 3) could not be reached');
  });

  test('a page that never wakes is named after ten', async () => {
    await at(cy, 'search', () => cy.device.freeze());
    await until(() => [ada, ben].every(({ view }) => failureOn(view)), 11 * MINUTE);
    for (const { view } of [ada, ben])
      expect(failureOn(view)).toContain('Cy (holder 3) stopped answering');
  });

  test('Stop reaches those who are waiting only for a third', async () => {
    await at(cy, 'search', () => cy.device.freeze());
    await sim.run(1000);
    ben.room.stop();
    await until(() => failureOn(ada.view), 1000);
    expect(failureOn(ada.view)).toContain('Ben (holder 2) stopped the ceremony.');
  });

  test('a host who crashes returns to the same seat, for a fresh attempt', async () => {
    const { safetyWords, offer } = ada.view;
    await at(ada, 'search', () => ada.crash());
    ada.open();
    await until(() => [ada, ben, cy].every(({ view }) => view.offer));
    for (const { view } of [ada, ben, cy]) {
      expect(failureOn(view)).toContain('Ada (holder 1) reloaded the page or restarted.');
      expect(view.safetyWords).toEqual(safetyWords);
      expect(view.offer).not.toBe(offer);
    }
    await expectOneKey();
  });
});
