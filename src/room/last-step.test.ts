import { beforeEach, describe, expect, test } from 'vitest';
import {
  ada,
  at,
  ben,
  cy,
  expectOneKey,
  expectToGoOn,
  fill,
  inNewRooms,
  MINUTE,
  rewrite,
  sim,
  until,
} from '../testing/room-scene.ts';

inNewRooms();

describe('the last step', () => {
  beforeEach(fill);
  const signatureCounts = async ({ vault }) =>
    (await vault.shares()).map(({ key }) => key.signatures.length);

  /** Cy's READY reaches the others, and Cy crashes before the signature does. */
  async function loseCysSignature() {
    await at(cy, 'sign', () => cy.device.freeze());
    await sim.run(1000);
    cy.crash();
    await until(() => [ada, ben].every(({ view }) => view.awaitingSignatures), 6 * MINUTE);
    await sim.run(1000);
  }

  test('a key awaits the holder who did not sign, and completes when all return next day', async () => {
    await loseCysSignature();
    expect([ada, ben].map(({ view }) => view.waitingFor)).toEqual([[3], [3]]);
    for (const holder of [ada, ben, cy]) expect(await signatureCounts(holder)).toEqual([0]);
    for (const { room } of [ada, ben]) room.leave();
    await sim.run(24 * 60 * MINUTE);
    for (const holder of [cy, ben, ada]) holder.open();
    await expectToGoOn();
    for (const holder of [ada, ben, cy]) expect(await signatureCounts(holder)).toEqual([3]);
  });

  test('once one holder awaits an absent one, the rest do too, without a farewell', async () => {
    await at(cy, 'sign', () => cy.device.freeze());
    await sim.run(1000);
    cy.crash();
    ada.room.leave();
    ada.open();
    await until(() =>
      [ada, ben].every(({ view }) => view.awaitingSignatures && String(view.waitingFor) === '3'),
    );
  });

  test('a false signature completes nothing', async () => {
    await loseCysSignature();
    rewrite(
      'Ben',
      'Ada',
      ({ status }) =>
        status?.signatures && {
          kind: 'status',
          status: {
            ...status,
            signatures: status.signatures.map((one) => ({ ...one, holder: 3 })),
          },
        },
    );
    ben.room.leave();
    ben.open();
    await sim.run(MINUTE);
    expect(ada.view).toMatchObject({ awaitingSignatures: true, waitingFor: [3] });
  });

  test('a crash before the share is stored leaves no share of that key anywhere', async () => {
    await at(cy, 'before set share', () => cy.crash());
    cy.open();
    await until(() => [ada, ben, cy].every(({ view }) => view.offer));
    for (const holder of [ada, ben, cy]) expect(await signatureCounts(holder)).toEqual([]);
  });

  test('a holder who has the key comes back to it alone, and stays ready', async () => {
    await expectOneKey();
    ben.room.markSaved();
    const { result } = ben.view;
    for (const holder of [ada, ben, cy]) holder.crash();
    ben.open();
    await until(() => ben.view.phase === 'save');
    expect(ben.view.result.transcript).toEqual(result.transcript);
    expect(ben.view.members.map(({ saved }) => saved)).toEqual([false, true, false]);
  });
});
