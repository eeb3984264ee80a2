import { expect, test } from 'vitest';
import { MAX_SEALED_LENGTH } from './messages.ts';
import { connect, join, OTHER_ROOM, pair, ROOM, serve } from './testing/harness.ts';

test('members learn who is there, who arrives and who leaves', async () => {
  const server = await serve();
  const host = await join(server);
  expect(host.joined).toEqual({ type: 'joined', self: host.id, others: [], iceServers: [] });

  const guest = await connect(server);
  guest.send({ type: 'join', room: ROOM, create: false });
  const { self, others } = await guest.next();
  expect(others).toEqual([host.id]);
  expect(await host.next()).toEqual({ type: 'arrived', socket: self });

  guest.socket.terminate();
  expect(await host.next()).toEqual({ type: 'left', socket: self });
});

test('spokes learn of the hub, and not of one another', async () => {
  const server = await serve();
  const hub = await join(server);
  const spokes = [await connect(server), await connect(server)];
  for (const spoke of spokes) {
    spoke.send({ type: 'join', room: ROOM, create: false, spoke: true });
    const { self, others } = await spoke.next();
    expect(others).toEqual([hub.id]);
    expect(await hub.next()).toEqual({ type: 'arrived', socket: self });
  }
  spokes[1].socket.terminate();
  expect(await hub.next()).toMatchObject({ type: 'left' });
  hub.socket.terminate();
  expect(await spokes[0].next()).toEqual({ type: 'left', socket: hub.id });
});

test('members are given the STUN servers and the public URL', async () => {
  const stun = ['stun:stun.example:3478', 'stuns:[2001:db8::1]'];
  const { joined } = await join(await serve({ stun, publicUrl: 'https://keys.example' }));
  expect(joined).toMatchObject({ iceServers: [{ urls: stun }], publicUrl: 'https://keys.example' });
});

test('a ping is answered', async () => {
  const holder = await join(await serve());
  holder.send({ type: 'ping' });
  expect(await holder.next()).toEqual({ type: 'pong' });
});

test('the longest payload arrives whole, under the name of its sender', async () => {
  const [a, b] = await pair(await serve());
  const sealed = 'x'.repeat(MAX_SEALED_LENGTH);
  a.send({ type: 'relay', to: b.id, sealed });
  expect(await b.next()).toEqual({ type: 'relay', from: a.id, sealed });
});

test('nothing reaches another room, a third member or the sender', async () => {
  const server = await serve();
  const [a, b] = await pair(server);
  const c = await join(server);
  const stranger = await join(server, OTHER_ROOM);
  await Promise.all([a.next(), b.next()]);

  stranger.send({ type: 'relay', to: a.id, sealed: 'stray' });
  await stranger.settled();
  for (const to of [a.id, c.id, 'nobody-at-all']) a.send({ type: 'relay', to, sealed: 'stray' });
  a.send({ type: 'relay', to: b.id, sealed: 'first' });
  expect(await b.next()).toMatchObject({ sealed: 'first' });
  b.send({ type: 'relay', to: a.id, sealed: 'first' });
  expect(await a.next()).toMatchObject({ sealed: 'first' });
});

test('a room that everyone has left is forgotten', async () => {
  const server = await serve();
  const host = await join(server);
  // A malformed message makes the server act before the socket closes.
  host.send(null);
  await host.closed;

  const late = await connect(server);
  late.send({ type: 'join', room: ROOM, create: false });
  expect(await late.next()).toEqual({ type: 'refused', reason: 'expired' });
  expect(await late.closed).toBe(1000);
});

test('16 holders behind one address trickle candidates to each other and lose none', async () => {
  const server = await serve();
  const holders = await Promise.all(Array.from({ length: 16 }, () => join(server)));
  const signals = ['o'.repeat(4000), ...Array.from({ length: 30 }, (_, i) => `${i}`.repeat(200))];
  const peersOf = (holder) => holders.filter((other) => other !== holder);
  for (const holder of holders) {
    for (const { id } of peersOf(holder)) {
      for (const sealed of signals) holder.send({ type: 'relay', to: id, sealed });
    }
  }
  for (const holder of holders) {
    const relayed = [];
    while (relayed.length < 15 * signals.length) {
      const message = await holder.next();
      if (message.type === 'relay') relayed.push(message);
    }
    for (const { id } of peersOf(holder)) {
      expect(relayed.filter(({ from }) => from === id).map((m) => m.sealed)).toEqual(signals);
    }
  }
});
