import assert from 'node:assert/strict';
import { concatBytes } from '../../src/codec/bytes.ts';
import { Identity } from '../../src/identity/signing.ts';
import { Answerer, Asker } from '../../src/room/asking.ts';
import { Invitation } from '../../src/room/invitation.ts';
import { Mesh } from '../../src/room/mesh.ts';
import type { OpenNetwork } from '../../src/room/network.ts';
import { Device, Internet } from '../../src/testing/internet.ts';
import { testEngine } from '../../src/testing/parties.ts';
import { Simulation } from '../../src/testing/simulation.ts';
import type { Attempt, Dice, Target } from './dice.ts';
import { mutateBytes, mutateJson, mutateMessage } from './mutate.ts';

// Real rooms over a simulated internet, so that what a schema lets through reaches the code that
// acts on it.

type Damage = (internet: Internet, dice: Dice) => void;

/** One person sends damaged packets among their good ones. A packet's first byte says where it goes. */
const fromPeer: Damage = (internet, dice) => {
  const rogue = dice.pick(['Ada', 'Ben']);
  internet.tamper = (from, _to, packet) => {
    if (from !== rogue || !dice.oneIn(3)) return [packet];
    const inside = concatBytes(packet.subarray(0, 1), mutateMessage(packet.subarray(1), dice));
    return [dice.oneIn(5) ? mutateBytes(packet, dice) : inside, packet];
  };
};

const fromServer: Damage = (internet, dice) => {
  const plug = internet.plug.bind(internet);
  internet.plug = (device) => {
    const options = plug(device);
    function dial(url: string): object {
      return new Proxy(new options.WebSocket(url), {
        set(socket, name, value) {
          const hear = ({ data }: { data: string }): void => {
            const damaged = (): string =>
              new TextDecoder().decode(mutateJson(Buffer.from(data), dice));
            value({ data: dice.oneIn(10) ? damaged() : data });
          };
          return Reflect.set(socket, name, name === 'onmessage' ? hear : value);
        },
      });
    }
    return { ...options, WebSocket: dial as unknown as typeof options.WebSocket };
  };
};

function assertNoFault(views: readonly object[]): void {
  const shown = JSON.stringify(views, (_, value) => (typeof value === 'bigint' ? 0 : value));
  assert.doesNotMatch(shown, /internal fault/);
}

function simulated(run: (sim: Simulation, dice: Dice) => Promise<boolean>): Attempt {
  return (dice) => {
    const sim = new Simulation(dice.below(2 ** 30));
    return run(sim, dice).finally(() => sim.end());
  };
}

async function prepareRoom(damage: Damage): Promise<Attempt> {
  // Not before now, because it allows a tiny key size that the readers of files must not see.
  const { RoomTable } = await import('../../src/testing/holders.ts');
  await testEngine();
  return simulated(async (sim, dice) => {
    const table = new RoomTable(sim);
    damage(table.internet, dice);
    await table.join('Ben');
    await table.join('Cy');
    const isMade = await table.makeKey(table.holders, 300);
    assertNoFault(table.holders.map(({ view }) => view));
    for (const holder of table.holders) holder.crash();
    return isMade;
  });
}

function prepareAsking(): Attempt {
  return simulated(async (sim, dice) => {
    const internet = new Internet(sim);
    const host = new Identity();
    const invitation = Invitation.create('ask', host.publicKey);
    const network = (name: string, signer: Identity): OpenNetwork => {
      const own = { invitation, name, signer, create: signer === host };
      return (listener) => new Mesh({ ...internet.plug(new Device(name)), ...own }, listener);
    };
    fromPeer(internet, dice);
    const asker = new Asker({
      openNetwork: network('Ada', host),
      request: new Uint8Array(100),
      note: 'The total',
      onPart: async () => ({ good: true, message: 'Thank you.' }),
    });
    await sim.run(1000);
    const answerer = new Answerer(invitation, network('Ben', new Identity()));
    await sim.run(5000);
    if (answerer.view().phase === 'asked') answerer.send(new Uint8Array(100));
    await sim.run(30_000);
    const view = answerer.view();
    assertNoFault([asker.view(), view]);
    return view.phase === 'asked' && view.delivery?.state === 'delivered';
  });
}

export const roomTargets: Target[] = [
  { name: 'asking by link', cases: 200, prepare: prepareAsking },
  { name: 'room and peer', cases: 80, isSlow: true, prepare: () => prepareRoom(fromPeer) },
  { name: 'room and server', cases: 80, isSlow: true, prepare: () => prepareRoom(fromServer) },
];
