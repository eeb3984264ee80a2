import { Identity } from '../../src/identity/signing.ts';
import { Invitation } from '../../src/net/invitation.ts';
import type { OpenNetwork } from '../../src/net/network.ts';
import { type Handover, TransferClient } from '../../src/net/transfer-client.ts';
import { TransferHost } from '../../src/net/transfer-host.ts';
import { WebRtcNetwork } from '../../src/net/webrtc-network.ts';
import { Device, Internet } from '../../src/testing/internet.ts';
import { Simulation } from '../../src/testing/simulation.ts';
import type { Attempt, Target } from './dice.ts';
import { assertNoFault, damagedPacket } from './rooms.ts';

// Ben visits Ada by her link, and one of them sends damaged packets among the good ones.

interface Visit {
  readonly sim: Simulation;
  readonly invitation: Invitation;
  readonly ada: OpenNetwork;
  readonly ben: OpenNetwork;
}

function visiting(
  occasion: Invitation['occasion'],
  run: (visit: Visit) => Promise<boolean>,
): Attempt {
  return (dice) => {
    const sim = new Simulation(dice.below(2 ** 30));
    const internet = new Internet(sim);
    const host = new Identity();
    const invitation = Invitation.create(occasion, host.publicKey);
    const network = (name: string, signer: Identity): OpenNetwork => {
      const own = { invitation, name, signer, create: signer === host };
      return (listener) =>
        new WebRtcNetwork({ ...internet.plug(new Device(name)), ...own }, listener);
    };
    const rogue = dice.pick(['Ada', 'Ben']);
    internet.tamper = (from, _to, packet) =>
      from === rogue && dice.oneIn(2) ? [damagedPacket(packet, dice), packet] : [packet];
    const [ada, ben] = [network('Ada', host), network('Ben', new Identity())];
    return run({ sim, invitation, ada, ben }).finally(() => sim.end());
  };
}

async function post({ sim, invitation, ada, ben }: Visit): Promise<boolean> {
  const host = new TransferHost(ada, async () => undefined);
  host.pin([
    {
      kind: 'request',
      label: 'first',
      note: 'The total',
      file: new File([new Uint8Array(100)], ''),
    },
  ]);
  await sim.run(1000);
  const client = new TransferClient(invitation, ben);
  let handover: Handover | undefined;
  void client.hand(new File([new Uint8Array(100)], '')).then((ended) => {
    handover = ended;
  });
  await sim.run(30_000);
  assertNoFault([host.view(), client.view(), handover]);
  return handover?.state === 'delivered' && client.view().pins.length === 1;
}

export const visitTargets: Target[] = [
  { name: 'file transfer', cases: 240, prepare: () => visiting('hold', post) },
];
