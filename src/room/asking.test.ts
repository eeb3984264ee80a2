import { afterEach, beforeEach, expect, test } from 'vitest';
import { KeymootError } from '../codec/error.ts';
import { Identity } from '../identity/signing.ts';
import { Device, Internet } from '../testing/internet.ts';
import { Simulation } from '../testing/simulation.ts';
import { Answerer, Asker } from './asking.ts';
import { Invitation } from './invitation.ts';
import { Mesh } from './mesh.ts';

const bytes = (text) => new TextEncoder().encode(text);

let sim: Simulation;
let internet: Internet;
let asker: Asker;
let parts: string[];
let visit: (name: string) => Promise<[Answerer, Mesh]>;
beforeEach(async ({ task }) => {
  sim = new Simulation(task.name);
  internet = new Internet(sim);
  parts = [];
  const host = new Identity();
  const invitation = Invitation.create('ask', host.publicKey);
  const meshes = {};
  const network = (name, signer) => (listener) => {
    const options = { invitation, signer, name, create: signer === host, star: true };
    meshes[name] = new Mesh({ ...internet.plug(new Device(name)), ...options }, listener);
    return meshes[name];
  };
  asker = new Asker({
    openNetwork: network('Ada', host),
    request: bytes('the request'),
    note: 'Payroll',
    async onPart(file) {
      parts.push(await file.text());
      if (parts.at(-1) !== 'good') throw new KeymootError('Its proof fails.');
      return { good: true, message: 'Good.' };
    },
  });
  visit = async (name) => {
    const answerer = new Answerer(invitation, network(name, new Identity()));
    await sim.run(1000);
    return [answerer, meshes[name]];
  };
  await sim.run(1000);
});
afterEach(() => sim.end());

test('holders get the request, meet only the asker, and hear what became of their parts', async () => {
  const [[ben, bensMesh], [cy]] = [await visit('Ben'), await visit('Cy')];
  expect(ben.view()).toMatchObject({ phase: 'asked', asker: 'Ada', note: 'Payroll' });
  expect(await ben.view().request.text()).toBe('the request');
  expect([asker.view().visitors, bensMesh.contacts.size]).toEqual([2, 1]);
  ben.send(bytes('good'));
  cy.send(bytes('bad'));
  expect(ben.view().delivery).toEqual({ state: 'sending' });
  await sim.run(1000);
  expect(ben.view().delivery).toEqual({ state: 'delivered' });
  expect(cy.view().delivery).toEqual({ state: 'rejected', message: 'Its proof fails.' });
});

test('a part that is dropped is "not delivered", until a new link brings a receipt', async () => {
  const [ben] = await visit('Ben');
  internet.tamper = (from, _, message) => (from === 'Ben' ? [] : [message]);
  ben.send(bytes('good'));
  await sim.run(21_000);
  expect([ben.view().delivery.state, parts]).toEqual(['undelivered', []]);
  internet.tamper = (_from, _to, message) => [message];
  internet.cut('Ben');
  await sim.run(30_000);
  expect([ben.view().delivery.state, parts]).toEqual(['delivered', ['good']]);
});

test('the link outlives a restart of the server, and not the asker', async () => {
  internet.stopServer();
  internet.serverUp = true;
  await sim.run(5000);
  const [ben] = await visit('Ben');
  asker.close();
  await sim.run(1000);
  ben.send(bytes('good'));
  expect(ben.view().delivery.state).toBe('undelivered');
  const [cy] = await visit('Cy');
  await sim.run(60_000);
  expect(cy.view().message).toContain('This link has expired');
});

test('a note that could disguise itself is refused before any link is made', () => {
  expect(() => new Asker({ request: bytes('x'), note: 'two\nlines' })).toThrow('must be one line');
});
