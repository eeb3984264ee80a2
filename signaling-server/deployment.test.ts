import { createHmac } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join as joinPath } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { clientAddress } from './addresses.ts';
import { checkOptions } from './settings.ts';
import { makeCertificate } from './testing/certificate.ts';
import { connect, join, ROOM, serve, tcp } from './testing/harness.ts';

describe('TURN', () => {
  const turnSecret = 's'.repeat(32);
  const turn = ['turn:relay.example:3478', 'turns:relay.example:5349?transport=tcp'];

  test('a socket holds valid credentials for as long as its room lasts', async () => {
    vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'], now: 1_800_000_000_000 });
    onTestFinished(() => void vi.useRealTimers());
    const server = await serve({ turn, turnSecret, limits: { heartbeatMs: 2 ** 30 } });
    const holder = await join(server);
    let message = holder.joined;
    for (let minutes = 0; minutes < 24 * 60; minutes += 10) {
      const [{ urls, username, credential }] = message.iceServers;
      expect(urls).toEqual(turn);
      expect(username).toMatch(new RegExp(`^${1_800_000_000 + (minutes + 60) * 60}:[\\w-]{12}$`));
      expect(credential).toBe(createHmac('sha1', turnSecret).update(username).digest('base64'));
      expect(JSON.stringify(message)).not.toContain(turnSecret);
      vi.advanceTimersByTime(600_000);
      message = await holder.next();
      expect(message.type).toBe('ice');
    }
    await server.close();
    expect(vi.getTimerCount()).toBe(0);
  });

  test('each socket is a user of its own', async () => {
    const server = await serve({ turn, turnSecret });
    const user = async () => (await join(server)).joined.iceServers[0].username.split(':')[1];
    expect(await user()).not.toBe(await user());
  });
});

describe('behind a proxy', () => {
  const from = (address) => ({ headers: { 'x-forwarded-for': address } });
  const trustProxy = ['127.0.0.1', '10.0.0.0/8', 'fd00::/8'];

  test.each([
    ['192.0.2.9', '192.0.2.1', '192.0.2.9'],
    ['127.0.0.1', '192.0.2.1', '192.0.2.1'],
    ['::ffff:127.0.0.1', '192.0.2.1', '192.0.2.1'],
    ['127.0.0.1', '198.51.100.7, 192.0.2.1', '192.0.2.1'],
    ['fd00::1', '198.51.100.7, 192.0.2.1:4711, 10.1.2.3', '192.0.2.1'],
    ['127.0.0.1', '[2001:db8::1]:4711', '2001:db8::1'],
    ['127.0.0.1', '192.0.2.1, unknown', '127.0.0.1'],
    ['127.0.0.1', undefined, '127.0.0.1'],
  ])('%s forwarding for %s stands for %s', (remoteAddress, forwarded, client) => {
    const { proxies } = checkOptions({ port: 0, host: '::', trustProxy });
    expect(clientAddress({ ...from(forwarded), socket: { remoteAddress } }, proxies)).toBe(client);
  });

  test('each client has its own quota, and the proxy has none', async () => {
    const limits = { socketsPerAddress: 1, connectionsPerAddress: 1 };
    const server = await serve({ trustProxy, limits });
    await connect(server, from('192.0.2.1'));
    await connect(server, from('192.0.2.2'));
    await expect(connect(server, from('192.0.2.3, 192.0.2.1'))).rejects.toThrow('429');
  });

  test('the header is ignored unless the proxy is trusted', async () => {
    const server = await serve({ limits: { socketsPerAddress: 1 } });
    await connect(server, from('192.0.2.1'));
    await expect(connect(server, from('192.0.2.2'))).rejects.toThrow('429');
  });
});

describe('TLS', () => {
  function certificate() {
    const folder = mkdtempSync(joinPath(tmpdir(), 'keymoot-tls-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const { cert, key } = makeCertificate(folder, 'IP:127.0.0.1');
    return { cert: readFileSync(cert, 'utf8'), key: readFileSync(key, 'utf8') };
  }

  test('sockets join over https, and a stalled handshake does not hold up closing', async () => {
    const tls = certificate();
    const server = await serve({ tls, limits: { httpIdleMs: 2 ** 30 } });
    expect(server.url).toMatch(/^https:/);
    const stalled = await tcp(server);
    const holder = await join(server, ROOM, { ca: tls.cert, origin: server.url });
    await server.close();
    expect(await holder.closed).toBe(1001);
    expect(await stalled.toArray()).toEqual([]);
  });

  test('a handshake that never starts is dropped', async () => {
    const server = await serve({ tls: certificate(), limits: { httpIdleMs: 1 } });
    expect(await (await tcp(server)).toArray()).toEqual([]);
  });

  test('wrong files are refused at the start', async () => {
    const { cert, key } = certificate();
    await expect(serve({ tls: { cert, key: certificate().key } })).rejects.toThrow('not belong');
    await expect(serve({ tls: { cert: key, key: cert } })).rejects.toThrow('PEM files');
    await expect(serve({ tls: { cert, key: '' } })).rejects.toThrow('PEM files');
  });
});

test('pages of an allowed site may open sockets, and no others', async () => {
  const server = await serve({ allowOrigin: ['https://Pages.example/keymoot/'] });
  await connect(server, { origin: 'https://pages.example' });
  await expect(connect(server, { origin: 'http://pages.example' })).rejects.toThrow('403');
});

test('a room is reopened after a restart by whoever returns first', async () => {
  const before = await serve();
  await join(before);
  await before.close();
  const after = await serve({ port: Number(new URL(before.url).port) });
  const first = await join(after);
  const newcomer = await connect(after);
  newcomer.send({ type: 'join', room: ROOM, create: false });
  expect(await newcomer.next()).toMatchObject({ type: 'joined', others: [first.id] });
});
