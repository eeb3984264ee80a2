import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { concatBytes } from '../codec/bytes.ts';
import { encodeMessage } from '../codec/wire.ts';
import { Identity } from '../identity/signing.ts';
import { decodeFrame, encodeFrame } from '../mpc/envelope.ts';
import { type Holder, RoomTable } from '../testing/holders.ts';
import { testEngine } from '../testing/parties.ts';
import { Simulation } from '../testing/simulation.ts';
import { sealNote } from './notes.ts';
import { decodeRoomMessage } from './room-messages.ts';

const MINUTE = 60_000;
await testEngine();

let sim: Simulation;
let table: RoomTable;
let internet: RoomTable['internet'];
let ada: Holder;
let ben: Holder;
let cy: Holder;
beforeEach(({ task }) => {
  sim = new Simulation(task.name);
  table = new RoomTable(sim);
  internet = table.internet;
  [ada] = table.holders;
});
afterEach(() => sim.end());

async function fill() {
  [ben, cy] = [await table.join('Ben'), await table.join('Cy')];
  await until(() =>
    [ada, ben, cy].every(
      ({ view }) => view.offer && view.members.every((one) => one.unlinked.length === 0),
    ),
  );
}

const until = async (done, limitMs = MINUTE) =>
  expect(await sim.runUntil(done, limitMs)).toBe(true);
const names = ({ view }) => view.members.map(({ name }) => name);
const phases = () => [ada, ben, cy].map(({ view }) => view.phase);
const idOf = (holder) => holder.mesh.self;

/** Starts the ceremony, and acts just before `holder` first sends a message of this tag. */
async function at(holder, tag, act) {
  let struck = false;
  holder.onStep = (step, frame) => {
    if (struck || !(frame ? decodeFrame(frame).tag : step)?.startsWith(tag)) return;
    struck = true;
    act();
  };
  for (const one of [ada, ben, cy]) one.accept();
  await until(() => struck);
}

async function expectOneKey(holders = [ada, ben, cy]) {
  const made = await table.makeKey(holders);
  expect(made, holders.flatMap(({ room }) => room.report()).join('\n')).toBe(true);
  expect(new Set(holders.map(({ view }) => view.result.transcript.text)).size).toBe(1);
  expect(holders.map(({ view }) => view.result.index)).toEqual([1, 2, 3]);
}

/** The key is made with no further acceptance, so it is the same attempt. */
async function expectToGoOn() {
  await until(() => phases().every((phase) => phase === 'save'));
  await expectOneKey();
}

/** Changes what `from` says to `to` over their direct link. */
function rewrite(from, to, change) {
  internet.tamper = (sender, receiver, packet) => {
    const message = sender === from && receiver === to && decodeRoomMessage(packet.subarray(1));
    const changed = message && change(message);
    return [changed ? concatBytes(packet.subarray(0, 1), encodeMessage(changed)) : packet];
  };
}

describe('seats', () => {
  beforeEach(fill);

  test('a full room turns a newcomer away, and seats them when a stranger is removed', async () => {
    const dee = await table.join('Dee');
    expect(dee.view).toEqual({ phase: 'outside', why: 'full' });
    const { offer, safetyWords } = ben.view;
    ben.accept();
    ben.room.remove(idOf(cy));
    await sim.run(1000);
    expect(names(ada)).toEqual(['Ada', 'Ben', 'Cy']);

    ada.room.remove(idOf(cy));
    await until(() => dee.view.offer && ben.view.offer === dee.view.offer);
    expect(cy.view).toMatchObject({ phase: 'closed', removed: true });
    expect(names(dee)).toEqual(['Ada', 'Ben', 'Dee']);
    expect(ben.view.safetyWords).not.toEqual(safetyWords);
    ben.room.accept(offer);
    expect(ben.view.members.some(({ accepted }) => accepted)).toBe(false);
  });

  test('a room that has started says so', async () => {
    await at(cy, 'nonce', () => cy.device.freeze());
    expect((await table.join('Dee')).view).toEqual({ phase: 'outside', why: 'started' });
  });

  test('a seat is kept for a minute in the lobby, and a holder who is too late is told', async () => {
    const dee = await table.join('Dee');
    ada.room.leave();
    await sim.run(55_000);
    expect(ben.view.members.map(({ gone, isHost }) => [gone, isHost])).toEqual([
      [true, false],
      [false, true],
      [false, false],
    ]);
    await until(() => dee.view.offer);
    expect(names(dee)).toEqual(['Ben', 'Cy', 'Dee']);
    ada.open();
    await until(() => ada.view.phase === 'outside');
    ben.room.remove(idOf(dee));
    await until(() => ada.view.offer);
    expect(names(ada)).toEqual(['Ben', 'Cy', 'Ada']);
  });

  test('a guest cannot rewrite the roster', async () => {
    const takeOver = ({ status }) =>
      status && {
        kind: 'status',
        status: {
          ...status,
          proposal: { ...status.proposal, attempt: 99, seats: status.proposal.seats.toReversed() },
        },
      };
    rewrite('Cy', 'Ada', takeOver);
    cy.accept();
    await sim.run(1000);
    for (const holder of [ada, ben, cy]) expect(names(holder)).toEqual(['Ada', 'Ben', 'Cy']);
  });

  test('after a reload, the first offer that shows is the one that stands', async () => {
    for (const holder of [ben, cy, ada]) {
      holder.room.leave();
      holder.open();
      const offers = new Set();
      holder.room.subscribe(() => holder.view.offer && offers.add(holder.view.offer));
      await sim.run(10_000);
      expect([...offers]).toEqual([ada.view.offer]);
    }
  });

  test('a guest cannot change the settings of a host who has reloaded', async () => {
    rewrite(
      'Cy',
      'Ada',
      ({ status }) =>
        status?.proposal.attempt < 99 && {
          kind: 'status',
          status: {
            ...status,
            proposal: {
              ...status.proposal,
              attempt: 99,
              settings: { ...status.proposal.settings, bits: 4096 },
            },
          },
        },
    );
    ada.room.leave();
    ada.open();
    await sim.run(10_000);
    expect(ada.view.offer).toBeDefined();
    expect(ada.view.settings.bits).toBe(256);
  });

  test('a host who offers unsafe settings is refused', async () => {
    rewrite(
      'Ada',
      'Ben',
      ({ status }) =>
        status && {
          kind: 'status',
          status: {
            ...status,
            proposal: {
              ...status.proposal,
              attempt: 99,
              settings: { ...status.proposal.settings, bits: 1024 },
            },
          },
        },
    );
    ada.accept();
    await until(() => ben.view.phase === 'closed');
    expect(ben.view.message).toContain('not 1024');
  });

  test('a malformed message in the lobby names its sender', async () => {
    ben.mesh.send(idOf(ada), Uint8Array.of(1, 2, 3));
    await until(() => ada.view.setback);
    expect(ada.view.setback).toBe('Ben (holder 2) sent a malformed message.');
  });

  test('once the roster is agreed there is no host, and anyone can free an absent seat', async () => {
    await at(ben, 'search', () => ben.room.leave());
    const dee = await table.join('Dee');
    await sim.run(10 * MINUTE);
    for (const { view } of [ada, cy]) {
      expect(view.setback).toContain('Ben (holder 2) left during the ceremony.');
      expect(view.members.map(({ isHost, removable }) => [isHost, removable])).toEqual([
        [false, false],
        [false, true],
        [false, false],
      ]);
    }
    cy.room.remove(idOf(ben));
    await expectOneKey([ada, cy, dee]);
  });

  test('a host who comes back on another device gets a seat by their name', async () => {
    await at(ada, 'search', () => ada.room.leave());
    await expectOneKey([ben, cy, await table.join('Ada')]);
  });
});

test('a link that nobody has open has expired', async () => {
  await sim.run(1000);
  ada.room.leave();
  await sim.run(1000);
  expect((await table.join('Ben')).view.message).toContain('This link has expired');
});

test('another version of the app is named in the lobby, and takes no seat', async () => {
  await sim.run(1000);
  const { WebSocket } = internet.plug(ada.device);
  const socket = new WebSocket();
  await table.join('Ben');
  const hello = { kind: 'hello', name: 'Dee', version: '9.0.0', exchangeKey: new Uint8Array(32) };
  const dee = new Identity();
  socket.onmessage = async ({ data }) => {
    const { self, others = [] } = JSON.parse(data);
    for (const to of others) {
      const sealed = await sealNote(table.invitation, dee, { from: self, to }, hello);
      socket.send(JSON.stringify({ type: 'relay', to, sealed }));
    }
  };
  socket.send(JSON.stringify({ type: 'join', room: table.invitation.roomId }));
  await sim.run(1000);
  for (const holder of table.holders) {
    expect(holder.view.otherVersions).toEqual([{ name: 'Dee', version: '9.0.0' }]);
    expect(names(holder)).toEqual(['Ada', 'Ben']);
  }
});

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
      expect(view.setback).toContain(`Cy (holder 3) ${deed}`);
      expect(view.setbackStage).toBe('search');
      expect(room.report().at(-1)).toContain(`Holder 3 ${deed}`);
      expect(room.report().join()).not.toMatch(/Ada|Ben|Cy|[\w-]{20}/);
    }
  });

  test('a holder who never comes back is named after five minutes', async () => {
    await at(cy, 'search', () => cy.crash());
    await until(() => [ada, ben].every(({ view }) => view.setback), 6 * MINUTE);
    for (const { view } of [ada, ben])
      expect(view.setback).toContain('Cy (holder 3) could not be reached');
  });

  test('a page that never wakes is named after ten', async () => {
    await at(cy, 'search', () => cy.device.freeze());
    await until(() => [ada, ben].every(({ view }) => view.setback), 11 * MINUTE);
    for (const { view } of [ada, ben])
      expect(view.setback).toContain('Cy (holder 3) stopped answering');
  });

  test('Stop reaches those who are waiting only for a third', async () => {
    await at(cy, 'search', () => cy.device.freeze());
    await sim.run(1000);
    ben.room.stop();
    await until(() => ada.view.setback, 1000);
    expect(ada.view.setback).toContain('Ben (holder 2) stopped the ceremony.');
  });

  test('a host who crashes returns to the same seat, for a fresh attempt', async () => {
    const { safetyWords, offer } = ada.view;
    await at(ada, 'search', () => ada.crash());
    ada.open();
    await until(() => [ada, ben, cy].every(({ view }) => view.offer));
    for (const { view } of [ada, ben, cy]) {
      expect(view.setback).toContain('Ada (holder 1) reloaded the page or restarted.');
      expect(view.safetyWords).toEqual(safetyWords);
      expect(view.offer).not.toBe(offer);
    }
    await expectOneKey();
  });
});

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
        status?.endorsements && {
          kind: 'status',
          status: {
            ...status,
            endorsements: status.endorsements.map((one) => ({ ...one, holder: 3 })),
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
  ben = await table.join('Ben');
  expect(ben.view).toEqual({ phase: 'joining', unreachable: 'Ada' });
  expect(ada.view.members[1].unlinked).toEqual([idOf(ada)]);
  await table.join('Cy');
  await until(() => ben.view.offer);
});
