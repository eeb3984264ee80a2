import { readFileSync } from 'node:fs';
import { afterEach, describe, expect, test } from 'vitest';
import { randomBytes } from '../codec/bytes.ts';
import { MAX_MESSAGE_BYTES } from '../codec/wire.ts';
import { ExchangeKey } from '../identity/sealing.ts';
import { Identity } from '../identity/signing.ts';
import { Chunking } from '../net/chunking.ts';
import { readIceUrl } from '../net/connection-check.ts';
import { Invitation, linkTo } from '../net/invitation.ts';
import { openNote, sealNote } from '../net/signalling-messages.ts';
import { Tunnel } from '../net/tunnel.ts';
import { APP_VERSION } from '../net/version.ts';
import { WebRtcNetwork } from '../net/webrtc-network.ts';
import { Device, Internet } from '../testing/internet.ts';
import { Simulation } from '../testing/simulation.ts';

const host = new Identity();
const invitation = Invitation.create('room', host.publicKey);
const same = (a, b) => Buffer.compare(a, b) === 0;

describe('chunking', () => {
  function pair() {
    const seen = { wire: [], messages: [], broken: 0 };
    const writer = new Chunking({ write: (packet) => seen.wire.push(packet) });
    const reader = new Chunking({
      write: (packet) => writer.read(packet),
      onMessage: (message) => seen.messages.push(message),
      onBroken: () => seen.broken++,
    });
    return { seen, writer, reader };
  }

  test('messages of every awkward length arrive whole, with at most 2 MiB in flight', () => {
    const { seen, writer, reader } = pair();
    const edges = [1, 4608, 64 * 4608, 64 * 4608 + 65_535].flatMap((n) => [n - 1, n, n + 1]);
    const messages = [...edges, 5e6].map((n) => Buffer.alloc(n, `${n} bytes`));
    for (const message of messages) writer.send(message);
    const inFlight = Buffer.concat(seen.wire).length;
    expect(inFlight).toBeLessThanOrEqual(2 ** 21);
    expect(inFlight).toBeGreaterThan(2 ** 21 - 2 ** 16);
    expect(Math.max(...seen.wire.map(({ length }) => length))).toBe(2 ** 16);
    while (seen.wire.length > 0) reader.read(seen.wire.shift());
    expect(seen.messages.map((message, i) => same(message, messages[i]))).toEqual(
      messages.map(() => true),
    );
  });

  test("a round of the search goes in packets that each fit one of Chromium's bursts", () => {
    const { seen, writer } = pair();
    writer.send(new Uint8Array(200_000));
    expect(Math.max(...seen.wire.map(({ length }) => length))).toBeLessThanOrEqual(4 * 1160);
  });

  test.each([
    ['an unknown packet', [Uint8Array.of(9)]],
    ['an empty packet', [new Uint8Array()]],
    ['a short chunk in mid-message', [Uint8Array.of(0, 1)]],
    ['a large chunk too early', [new Uint8Array(2 ** 16)]],
    [
      'a message with no end',
      Array.from({ length: 316 }, (_, i) =>
        new Uint8Array(i < 64 ? 4609 : 2 ** 16).fill(4 * (i % 63)),
      ),
    ],
  ])('%s breaks the link', (_, packets) => {
    const { seen, reader } = pair();
    for (const packet of packets) reader.read(packet);
    expect([seen.broken, seen.messages]).toEqual([1, []]);
  });

  test.each([
    ['lost', [1, 2, 3]],
    ['late', [1, 0, 2, 3]],
    ['repeated', [0, 0, 1, 2, 3]],
  ])('a chunk that is %s breaks the link before its message is read', (_, order) => {
    const { seen, writer, reader } = pair();
    writer.send(randomBytes(15_000));
    for (const i of order) if (!seen.broken) reader.read(seen.wire[i]);
    expect([seen.wire.length, seen.broken, seen.messages]).toEqual([4, 1, []]);
  });
});

describe('30 MB over a link that pauses for 15 s', () => {
  let sim: Simulation;
  afterEach(() => sim.end());

  test('arrives once and whole in parts, and fails at the sender as one message', async () => {
    sim = new Simulation('pause');
    const internet = new Internet(sim);
    const received = [];
    const [ada, ben] = [new Identity(), new Identity()].map((signer, i) => {
      const name = ['Ada', 'Ben'][i];
      const options = {
        ...internet.plug(new Device(name)),
        invitation,
        signer,
        name,
        create: true,
      };
      return new WebRtcNetwork(options, {
        onChange() {},
        onLinked() {},
        onMessage: (_, bytes) => received.push(bytes),
      });
    });
    ada.want([ben.self]);
    ben.want([ada.self]);
    await sim.run(1000);
    const parts = ['a1', 'b2', 'c3'].map((fill) => Buffer.alloc(10e6, `${fill}.`));
    for (const part of parts) ada.send(ben.self, part);
    await sim.runUntil(() => received.length === 1, 60_000);
    internet.stopServer();
    internet.pause('Ada', 15_000);
    await sim.run(14_000);
    expect(received).toHaveLength(1);
    await sim.run(60_000);
    expect(received.map((part, i) => same(part, parts[i]))).toEqual([true, true, true]);
    expect(() => ada.send(ben.self, new Uint8Array(2 * MAX_MESSAGE_BYTES))).toThrow(
      'too large to send',
    );
  });
});

describe('invitations', () => {
  const link = linkTo(invitation, 'https://keys.example/app/?kernel=bigint#/new');

  test('a link survives the punctuation of a sentence, and names its host', () => {
    const read = Invitation.parse(`(${link}).`);
    expect(link).toBe(`https://keys.example/app/${invitation.fragment}`);
    expect([read.roomId, read.sealingKey]).toEqual([invitation.roomId, invitation.sealingKey]);
    expect([host, new Identity()].map(({ publicKey }) => read.isHost(publicKey))).toEqual([
      true,
      false,
    ]);
    expect(Invitation.parse(link.replace('/room/', '/ask/')).roomId).not.toBe(read.roomId);
  });

  test.each([link.slice(0, -1), `${link}A`, 'https://keys.example/', ''])(
    'a damaged link is refused (%#)',
    (damaged) => {
      expect(() => Invitation.parse(damaged)).toThrow('cut short or mistyped');
    },
  );

  test("the server's public address is taken only in place of a local one", () => {
    const origin = (page, offered) => new URL(linkTo(invitation, page, offered)).origin;
    expect(origin('http://localhost:8080/', 'https://keys.example')).toBe('https://keys.example');
    expect(origin('https://ours.example/', 'https://theirs.example')).toBe('https://ours.example');
    expect(origin('http://localhost:8080/', 'javascript:1')).toBe('http://localhost:8080');
  });
});

test('a note opens only with its link, on its route, from its author and in a known shape', async () => {
  const route = { from: 'socket-1', to: 'socket-2' };
  const note = { kind: 'verdict', verdict: 'admitted' };
  const sealed = await sealNote(invitation, host, route, note);
  expect(await openNote(invitation, route, sealed)).toEqual({ author: host.publicKey, note });
  const forger = { publicKey: host.publicKey, sign: (message) => new Identity().sign(message) };
  const refused = [
    openNote(Invitation.create('room', host.publicKey), route, sealed),
    openNote(invitation, { ...route, to: 'socket-3' }, sealed),
    openNote(invitation, route, sealed.slice(4)),
    openNote(invitation, route, await sealNote(invitation, forger, route, note)),
    openNote(
      invitation,
      route,
      await sealNote(invitation, host, route, { kind: 'hello', name: '' }),
    ),
  ];
  for (const opening of refused) expect(await opening).toBeUndefined();
});

test('whoever passes a tunnel on cannot read, alter, repeat, reorder or reflect it', () => {
  const [a, b, c] = [1, 2, 3].map(() => new ExchangeKey(randomBytes(32)));
  const [ada, cy] = [new Tunnel(a, c.publicKey), new Tunnel(c, a.publicKey)];
  const [first, second] = [1, 2].map((n) => ada.seal(Uint8Array.of(n)));
  expect(new Tunnel(b, a.publicKey).open(second)).toBeUndefined();
  expect(ada.open(second)).toBeUndefined();
  expect(cy.open(second.with(-1, second.at(-1) ^ 1))).toBeUndefined();
  expect([second, second, first].map((sealed) => cy.open(sealed))).toEqual([
    Uint8Array.of(2),
    undefined,
    undefined,
  ]);
});

test.each([
  ['stun:s.example', false, 'UDP', 's.example, port 3478'],
  ['turn:t.example:80?transport=tcp', true, 'TCP', 't.example, port 80'],
  ['turns:[2001:db8::1]?transport=tcp', true, 'TLS', '[2001:db8::1], port 5349'],
])('the connection check knows what %s needs of a firewall', (url, isTurn, transport, place) => {
  expect(readIceUrl(url)).toEqual({ isTurn, transport, place });
});

test('holders compare the version of the package', () => {
  expect(APP_VERSION).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version);
});
