import { afterEach, describe, expect, test, vi } from 'vitest';
import { toHex } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { digest, hash } from '../codec/hash.ts';
import { times } from '../codec/lists.ts';
import { ExchangeKey } from '../identity/sealing.ts';
import { seeded } from '../testing/known-factors.ts';
import { flipped, meddle } from '../testing/meddling.ts';
import { failures, fulfilled, runAll, seatParties, worded } from '../testing/parties.ts';
import { exchange, publishBytes } from './channel.ts';
import { chainHead, decodeFrame, encodeFrame, signedPart } from './envelope.ts';

afterEach(() => vi.useRealTimers());

const secretFor = (from, to) => seeded(`from ${from} to ${to}`).below(2n ** 256n);

/** Five rounds: "exchange key", "hello", the private "secret", "total" and "bye". */
async function talk(channel) {
  const { self } = channel;
  await channel.secure(hash('id'), new ExchangeKey(hash('exchange', self)));
  const hellos = await publishBytes(channel, 'hello', Uint8Array.of(self, 0));
  const secrets = await exchange(channel, 'secret', (to) => [
    { modulus: 2n ** 256n, values: [secretFor(self, to)] },
  ]);
  const total = await channel.reduce('total', 'sum', [
    { modulus: 100n, values: [BigInt(40 + self)] },
  ]);
  await publishBytes(channel, 'bye', new Uint8Array());
  return {
    hellos: hellos.map(toHex),
    secrets: secrets.flat(2),
    total,
    transcript: channel.transcript(),
  };
}

const run = (options) => runAll(seatParties(options), talk);
const undisturbed = fulfilled(await run());

/** Ada's error when Cy's message to her is changed, and signed again unless it is the link's doing. */
async function adasError(tag, change, { resign = true } = {}) {
  const table = seatParties({
    async wire(from, to, bytes, pass) {
      const frame = decodeFrame(bytes);
      if (from !== 3 || to !== 1 || frame.tag !== tag) return pass(bytes);
      const forged = { ...frame, ...(await change(frame)) };
      const signed = signedPart(chainHead(forged, forged), forged.heard);
      if (resign) forged.signature = await table.identities[2].sign(signed);
      pass(encodeFrame(forged));
    },
  });
  return failures(await runAll(table, talk))[0];
}

const withBody = async (body) => ({ body, digests: [await digest(body)] });

function expectBlame(error, cause) {
  expect(error).toBeInstanceOf(KeymootError);
  expect(worded(error).message).toMatch(/^Cy \(holder 3\) [^.\n]+\.$/);
  expect(error.message).toContain(cause);
  expect(error.culprit).toBe(3);
}

test('everyone gets the broadcasts, their own secrets and one transcript', () => {
  undisturbed.forEach((heard, i) => {
    expect(heard).toEqual({
      hellos: ['0100', '0200', '0300'],
      secrets: [1, 2, 3].map((from) => secretFor(from, i + 1)),
      total: [[26n]],
      transcript: undisturbed[0].transcript,
    });
  });
});

test('private bodies cannot be read on the wire, though broadcasts can', async () => {
  let traffic = '';
  const wire = (_from, _to, frame, pass) => {
    traffic += toHex(frame);
    pass(frame);
  };
  const secrets = fulfilled(await run({ wire })).flatMap((heard) => heard.secrets);
  expect(traffic).toContain(toHex(new ExchangeKey(hash('exchange', 1)).publicKey));
  for (const secret of secrets) expect(traffic).not.toContain(secret.toString(16).slice(0, 16));
});

describe('a poor link changes nothing', () => {
  test('when it loses half of all frames, and they are sent again', async () => {
    const rng = seeded('loss');
    const table = seatParties({ wire: (_from, _to, frame, pass) => rng.below(2n) && pass(frame) });
    const rebuilding = setInterval(() => {
      for (const channel of table.channels) for (const to of [1, 2, 3]) channel.resend(to);
    }, 5);
    const results = await runAll(table, talk);
    clearInterval(rebuilding);
    expect(fulfilled(results)).toEqual(undisturbed);
  });

  test('when it repeats every earlier frame', async () => {
    const history = {};
    const wire = (from, to, frame, pass) => {
      const link = `${from} ${to}`;
      history[link] = [frame, ...(history[link] ?? [])];
      for (const old of decodeFrame(frame).kind === 'ack' ? [frame] : history[link]) pass(old);
    };
    expect(fulfilled(await run({ wire }))).toEqual(undisturbed);
  });

  test('when a message overtakes the one before', async () => {
    let held: Uint8Array;
    const wire = (from, to, frame, pass) => {
      const tag = from === 3 && to === 1 && decodeFrame(frame).tag;
      if (tag === 'hello') held = frame;
      else pass(frame);
      if (tag === 'secret') pass(held);
    };
    expect(fulfilled(await run({ wire }))).toEqual(undisturbed);
  });

  test('when it carries frames of another attempt', async () => {
    const wire = (_from, _to, bytes, pass) => {
      const frame = decodeFrame(bytes);
      pass(encodeFrame({ ...frame, attempt: 0 }));
      pass(encodeFrame({ ...frame, attempt: 2, sequence: 99 }));
      pass(bytes);
    };
    expect(fulfilled(await run({ wire }))).toEqual(undisturbed);
  });

  test('and what was acknowledged is not sent again', async () => {
    const sent = [];
    const wire = (_from, _to, frame, pass) => {
      sent.push(decodeFrame(frame).kind);
      pass(frame);
    };
    const table = seatParties({ wire });
    await runAll(table, talk);
    await table.channels[0].flush();
    sent.length = 0;
    table.channels[0].resend(2);
    expect(sent).toEqual(['ack']);
  });
});

describe('one sentence names the sender', () => {
  const otherHead = ({ heard }) => ({ heard: heard.with(1, { ...heard[1], head: hash('other') }) });

  test.each([
    ['signature', ({ signature }) => ({ signature: flipped(signature, 0) }), 'bad signature'],
    ['ceremony', () => ({ ceremony: hash('other') }), 'bad signature'],
    ['sender', () => ({ from: 2 }), 'bad signature'],
    ['tag', () => ({ tag: 'total' }), 'bad signature'],
    ['previous head', () => ({ previous: hash('other') }), 'bad signature'],
    ['digest', () => withBody(Uint8Array.of(9, 9)), 'bad signature'],
    ['echo', otherHead, 'bad signature'],
    ['body', ({ body }) => ({ body: flipped(body) }), 'damaged or cut short'],
    ['length', ({ body }) => ({ body: body.subarray(1) }), 'damaged or cut short'],
  ])('of a message whose %s was changed after signing', async (_, change, cause) => {
    expectBlame(await adasError('hello', change, { resign: false }), cause);
  });

  test.each([
    ['the wrong tag', 'hello', () => ({ tag: 'total' }), 'out of turn, when "hello" was due'],
    ['a tag unfit to show', 'hello', () => ({ tag: '\x1b[2J' }), 'a malformed message'],
    ['a far-ahead sequence number', 'hello', () => ({ sequence: 1000 }), 'out of turn'],
    ["another's index", 'hello', () => ({ from: 2 }), 'bad signature'],
    ['another ceremony id', 'hello', () => ({ ceremony: hash('other') }), 'of another ceremony'],
    ['a broken chain', 'hello', () => ({ previous: hash('other') }), 'does not follow'],
    ['a short body', 'hello', () => withBody(Uint8Array.of(3)), 'wrong length'],
    ['a number out of range', 'total', () => withBody(Uint8Array.of(100)), 'out of range'],
    [
      'a private body as a broadcast',
      'hello',
      ({ digests: [d] }) => ({ digests: [d, d, d] }),
      'wrong audience',
    ],
    ['a broadcast as a private body', 'secret', ({ body }) => withBody(body), 'wrong audience'],
    ['no digest', 'hello', () => ({ digests: [] }), 'wrong audience'],
    [
      'a body under another key',
      'secret',
      async ({ body, digests }) => ({
        body: flipped(body),
        digests: digests.with(0, await digest(flipped(body))),
      }),
      'cannot be decrypted',
    ],
    ['no echoes', 'total', () => ({ heard: [] }), 'misreported'],
    ['a false echo of Ben', 'total', otherHead, 'misreported'],
  ])('of a signed message with %s', async (_, tag, change, cause) => {
    expectBlame(await adasError(tag, change), cause);
  });

  test('who passes off an older message of Ben as his last', async () => {
    let older: unknown;
    const table = seatParties({
      async wire(from, to, bytes, pass) {
        const frame = decodeFrame(bytes);
        if (from === 3 && frame.tag === 'secret') older = frame.heard[1];
        if (from !== 3 || to !== 1 || frame.tag !== 'total') return pass(bytes);
        const heard = frame.heard.with(1, older);
        const signature = await table.identities[2].sign(
          signedPart(chainHead(frame, frame), heard),
        );
        pass(encodeFrame({ ...frame, heard, signature }));
      },
    });
    expectBlame(failures(await runAll(table, talk))[0], 'misreported');
  });

  test('of garbage', async () => {
    const rng = seeded('garbage');
    for (const garbage of times(10, (i) => rng.bytes(i * i))) {
      const wire = (from, _to, frame, pass) => pass(from === 3 ? garbage : frame);
      for (const error of failures(await run({ wire })).slice(0, 2))
        expectBlame(error, 'malformed');
    }
  });

  test('of a body that is refused by all', async () => {
    const table = seatParties();
    meddle(table.channels[2], (tag, body) => (tag === 'secret' ? body.subarray(1) : body));
    for (const error of failures(await runAll(table, talk))) expectBlame(error, 'wrong length');
  });

  test('who falls silent', async () => {
    vi.useFakeTimers();
    const [ada, ben] = seatParties().channels;
    await Promise.all([ada, ben].map((channel) => channel.broadcast('hello', new Uint8Array())));
    const waiting = ada.receive('hello', 3, 'broadcast').catch((error) => error);
    await vi.advanceTimersByTimeAsync(11 * 60_000);
    expectBlame(await waiting, 'stopped answering');
  });
});

describe('a party that tells Ada and Ben different things', () => {
  /** Cy runs twice, once for each listener, and the two say different things under `tag`. */
  async function twoFaced(tag) {
    const route = (from, to, frame, pass) => {
      if (from === 3 && to === 2) return;
      if (to === 3) twin.deliver(from, frame);
      pass(frame);
    };
    const table = seatParties({ wire: route });
    const twin = seatParties({
      wire: (_from, to, frame) => to === 2 && table.channels[1].deliver(3, frame),
    }).channels[2];
    meddle(twin, (sent, body) => (sent === tag ? flipped(body, 0) : body));
    for (const cy of [table.channels[2], twin]) talk(cy).catch(() => {});
    const results = await Promise.allSettled(table.channels.slice(0, 2).map(talk));
    for (const channel of [...table.channels, twin]) channel.close();
    return failures(results);
  }

  test.each(['hello', 'secret', 'total'])('in "%s" is named by both', async (tag) => {
    for (const error of await twoFaced(tag)) expectBlame(error, 'different messages');
  });

  test('in the first round is named with a doubt, as that proof could be an old one', async () => {
    const [error] = await twoFaced('exchange key');
    expect(worded(error).message).toMatch(
      /^Cy \(holder 3\) sent different .* unless Ben \(holder 2\)/,
    );
    expect(error.culprit).toBeUndefined();
  });
});

test('dropping a party ends the wait for it, but not before what it already sent is read', async () => {
  const [ada, , cy] = seatParties().channels;
  await Promise.all([ada, cy].map((channel) => channel.broadcast('hello', Uint8Array.of(7))));
  const waiting = ada.receive('hello', 2, 'broadcast');
  for (const party of [2, 3]) ada.drop(party, new KeymootError('Gone.'));
  await expect(waiting).rejects.toThrow('Gone.');
  expect(toHex(await ada.receive('hello', 3, 'broadcast'))).toBe('07');
});

test('a protocol that breaks the order of rounds is stopped before anything leaves', async () => {
  const [ada] = seatParties().channels;
  await expect(ada.send('secret', () => new Uint8Array())).rejects.toThrow('not secure');
  await expect(ada.receive('hello', 2, 'broadcast')).rejects.toThrow('Send before');
  await ada.broadcast('hello', new Uint8Array());
  await expect(ada.broadcast('again', new Uint8Array())).rejects.toThrow('not over');
});
