import { afterEach, expect, test, vi } from 'vitest';
import { randomBytes } from '../codec/bytes.ts';
import { encodeMessage } from '../codec/wire.ts';
import { Invitation } from './invitation.ts';
import { peerId } from './network.ts';
import { PIECE_BYTES } from './pieces.ts';
import { TransferClient } from './transfer-client.ts';
import { TransferHost } from './transfer-host.ts';

afterEach(() => vi.useRealTimers());

/** A host and one visitor, on a wire whose messages the test can lose. */
function wired(take, { impostor = false } = {}) {
  const keys = [randomBytes(32), randomBytes(32)];
  const ids = keys.map(peerId);
  const contacts = ids.map((id) => ({ id, name: '', linked: true, gone: false }));
  const listeners = [];
  const wire = { sent: [0, 0], passes: () => true, contacts, listeners, ids };
  const open = (self) => (listener) => {
    listeners[self] = listener;
    return {
      server: 'joined',
      contacts: new Map([[ids[1 - self], contacts[1 - self]]]),
      want() {},
      close() {},
      send(_, bytes) {
        wire.sent[self]++;
        if (wire.passes(bytes))
          queueMicrotask(() => listeners[1 - self].onMessage(ids[self], bytes));
      },
    };
  };
  const host = new TransferHost(open(0), take);
  const client = new TransferClient(Invitation.create('hold', keys[impostor ? 1 : 0]), open(1));
  const link = () => {
    for (const self of [1, 0]) {
      listeners[self].onChange();
      listeners[self].onLinked(ids[1 - self]);
    }
  };
  return { host, client, wire, link, reload: () => new TransferHost(open(0), take) };
}

test('a large request arrives whole over a link that breaks halfway', async () => {
  const { host, client, wire, link } = wired();
  const content = Buffer.alloc(2.5 * PIECE_BYTES, 'not a power of two!');
  host.pin([{ kind: 'request', label: 'first', file: new File([content], '') }]);
  let pieces = 0;
  wire.passes = (bytes) => bytes.length < PIECE_BYTES || ++pieces !== 2;
  link();
  await vi.waitFor(() => expect(pieces).toBe(2));
  expect(client.view().fetching).toEqual({ done: PIECE_BYTES, total: content.length });
  link();
  host.pin([{ kind: 'endorsement', label: '1', file: new File(['yes'], '') }]);
  await vi.waitFor(() => expect(client.view().pins).toHaveLength(2));
  const [request, endorsement] = client.view().pins;
  expect(content.equals(Buffer.from(await request.file.arrayBuffer()))).toBe(true);
  expect(await endorsement.file.text()).toBe('yes');
  client.close();
});

test('"delivered" waits for the receipt, and a refusal comes back with its reason', async () => {
  const { client, wire, link } = wired(async (file) => {
    const text = await file.text();
    if (text === 'bad') return 'No good.';
    if (text === 'bug') throw new Error('a secret');
    if (text === 'slow') await new Promise(() => {});
  });
  const hand = (text) => client.hand(new File([text], ''));
  const early = hand('good');
  link();
  expect(await early).toEqual({ state: 'delivered' });
  expect(await hand('bad')).toEqual({ state: 'rejected', message: 'No good.' });
  expect(await hand('bug')).toEqual({ state: 'undelivered' });
  const unanswered = hand('slow');
  await vi.waitFor(() => expect(wire.sent[1]).toBe(4));
  wire.contacts[0].gone = true;
  wire.listeners[1].onChange();
  expect(await unanswered).toEqual({ state: 'undelivered' });
});

test('nothing goes to a host that the link does not name', async () => {
  vi.useFakeTimers();
  const { client, wire, link } = wired(async () => {}, { impostor: true });
  link();
  const handing = client.hand(new File(['vote'], ''));
  await vi.waitFor(() => expect(vi.getTimerCount()).toBe(1));
  await vi.runAllTimersAsync();
  expect(await handing).toEqual({ state: 'undelivered' });
  expect(wire.sent[1]).toBe(0);
});

test('a visitor cannot have files checked or fetched without end', async () => {
  const take = vi.fn(() => new Promise(() => {}));
  const { host, client, wire } = wired(take);
  wire.passes = () => false;
  host.pin([{ kind: 'request', label: 'first', file: new File(['x'], '') }]);
  wire.sent[0] = 0;
  for (let id = 0; id < 50; id++) {
    for (const message of [
      { kind: 'file', id, bytes: Uint8Array.of(1) },
      { kind: 'fetch', label: 'first', offset: 0 },
      'junk',
    ]) {
      wire.listeners[0].onMessage(wire.ids[1], encodeMessage(message));
    }
  }
  await vi.waitFor(() => expect(wire.sent[0]).toBe(3));
  expect(take).toHaveBeenCalledTimes(4);
  client.close();
});

test('a holder who waits gets the second request, though the organiser has reloaded', async () => {
  const { host, client, link, reload } = wired();
  const request = (label) => ({ kind: 'request', label, file: new File([label], '') });
  host.pin([request('first')]);
  link();
  await vi.waitFor(() => expect(client.view().pins).toHaveLength(1));
  const reloaded = reload();
  link();
  reloaded.pin([request('second')]);
  await vi.waitFor(() => expect(client.view().pins).toHaveLength(2));
  expect(await client.view().pins[1].file.text()).toBe('second');
  client.close();
});
