import { afterEach, beforeEach, expect, test } from 'vitest';
import { Identity } from '../identity/signing.ts';
import { Device, Internet } from '../testing/internet.ts';
import { Simulation } from '../testing/simulation.ts';
import { Invitation } from './invitation.ts';
import { TransferClient } from './transfer-client.ts';
import { TransferHost } from './transfer-host.ts';
import { WebRtcNetwork } from './webrtc-network.ts';

const request = (note) => ({
  kind: 'request',
  label: 'a',
  file: new File(['the request'], ''),
  note,
});

/** Gives an object that takes on what became of the file. */
function hand(client, text) {
  const fate = { state: 'sending' };
  void client.hand(new File([text], '')).then((handover) => Object.assign(fate, handover));
  return fate;
}

let sim: Simulation;
let internet: Internet;
let asker: TransferHost;
let parts: string[];
let visit: (name: string) => Promise<[TransferClient, WebRtcNetwork]>;
beforeEach(async ({ task }) => {
  sim = new Simulation(task.name);
  internet = new Internet(sim);
  parts = [];
  const host = new Identity();
  const invitation = Invitation.create('ask', host.publicKey);
  const meshes = {};
  const network = (name, signer) => (listener) => {
    const options = { invitation, signer, name, create: signer === host, star: true };
    meshes[name] = new WebRtcNetwork({ ...internet.plug(new Device(name)), ...options }, listener);
    return meshes[name];
  };
  const take = async (file) => {
    parts.push(await file.text());
    return parts.at(-1) === 'good' ? undefined : 'Its proof fails.';
  };
  asker = new TransferHost(network('Ada', host), take, [request('Payroll')]);
  visit = async (name) => {
    const client = new TransferClient(invitation, network(name, new Identity()));
    await sim.run(1000);
    return [client, meshes[name]];
  };
  await sim.run(1000);
});
afterEach(() => sim.end());

test('holders get the request, meet only the asker, and hear what became of their parts', async () => {
  const [[ben, bensMesh], [cy]] = [await visit('Ben'), await visit('Cy')];
  expect(ben.view()).toMatchObject({ hostName: 'Ada', pins: [{ note: 'Payroll' }] });
  expect(await ben.view().pins[0].file.text()).toBe('the request');
  expect([asker.view().visitors, bensMesh.contacts.size]).toEqual([2, 1]);
  const fates = [hand(ben, 'good'), hand(cy, 'bad')];
  await sim.run(1000);
  expect(fates).toEqual([
    { state: 'delivered' },
    { state: 'rejected', message: 'Its proof fails.' },
  ]);
});

test('a part that is dropped goes again over a new link, and is otherwise "not delivered"', async () => {
  const [[ben], [cy]] = [await visit('Ben'), await visit('Cy')];
  internet.tamper = (from, _, message) => (from === 'Ada' ? [message] : []);
  const fates = [hand(ben, 'good'), hand(cy, 'good')];
  await sim.run(21_000);
  expect([fates[0].state, parts]).toEqual(['sending', []]);
  internet.tamper = (from, _, message) => (from === 'Cy' ? [] : [message]);
  internet.cut('Ben');
  await sim.run(70_000);
  expect([fates, parts]).toEqual([[{ state: 'delivered' }, { state: 'undelivered' }], ['good']]);
});

test('the link outlives a restart of the server, and not the asker', async () => {
  internet.stopServer();
  internet.serverUp = true;
  await sim.run(5000);
  const [ben] = await visit('Ben');
  expect(ben.view().pins).toHaveLength(1);
  asker.close();
  await sim.run(1000);
  expect(await ben.hand(new File(['good'], ''))).toEqual({ state: 'undelivered' });
  const [cy] = await visit('Cy');
  await sim.run(60_000);
  expect(cy.view().closure).toEqual({ code: 'expired' });
});

test('a note that could disguise itself is refused before any link is made', () => {
  expect(() => new TransferHost(undefined, undefined, [request('two\nlines')])).toThrow(
    'must be one line',
  );
});
