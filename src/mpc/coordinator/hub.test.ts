import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { afterEach, expect, test, vi } from 'vitest';
import { HUB } from '../../codec/failure.ts';
import { hash } from '../../codec/hash.ts';
import { times } from '../../codec/lists.ts';
import { MAX_MESSAGE_BYTES } from '../../codec/wire.ts';
import { ExchangeKey } from '../../identity/sealing.ts';
import { termsHash } from '../../keys/terms.ts';
import { failures, fulfilled } from '../../testing/parties.ts';
import { runStar, seatStar } from '../../testing/star.ts';
import { exchange, publishBytes, sumWords } from '../channel.ts';
import { decodeFrame } from '../envelope.ts';
import { Mailbox } from '../mailbox.ts';
import { createAdder } from './adder.ts';
import { AnswerRecord } from './record.ts';

const outcome = async (star, protocol) =>
  failures(await runStar(star, protocol)).map((error) => error?.message);
const toAll = (message) => times(3, () => message);

/** As one on another thread does, it takes the frame's buffer from the hub. */
function detachingAdder() {
  const { add, take } = createAdder();
  return { add: (body) => add(structuredClone(body, { transfer: [body.buffer] })), take };
}

test.each([2, 3, 8])('five holders get right totals from %i adders', async (count) => {
  const adders = times(count, detachingAdder);
  const wire = (_from, _to, frame, pass) => pass(frame.slice());
  const spies = adders.map((adder) => vi.spyOn(adder, 'add'));
  const protocol = async (channel) => {
    const vectors = [{ modulus: 101n, values: [BigInt(channel.self), 100n] }];
    const words = { moduli: [65537], values: Uint32Array.of(channel.self, 65536) };
    return [
      ...(await channel.reduce('sum', 'sum', vectors)),
      ...(await channel.reduce('product', 'product', vectors)),
      [...(await sumWords(channel, 'words', words)).values],
    ];
  };
  const star = seatStar({ parties: 5, adders, wire, judging: async () => {} });
  for (const totals of fulfilled(await runStar(star, protocol))) {
    expect(totals).toEqual([
      [15n, 96n],
      [19n, 100n],
      [15, 65532],
    ]);
  }
  expect(spies.filter(({ mock }) => mock.calls.length > 0)).toHaveLength(Math.min(count, 5));
});

test('a hub lets go of the terms that it has added, while it waits for the rest', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const frames = [];
  const wire = (_, to, frame, pass) => {
    const copy = frame.slice();
    if (to === HUB) frames.push(new WeakRef(copy.buffer));
    pass(copy);
  };
  const { hub, channels } = seatStar({ parties: 6, wire });
  const serving = hub.run();
  const words = { moduli: [65537], values: Uint32Array.of(1) };
  const summing = channels.slice(1).map((channel) => sumWords(channel, 'words', words));
  await vi.waitFor(() => {
    collectGarbage();
    expect([frames.length, frames.filter((frame) => frame.deref()).length]).toEqual([5, 0]);
  }, 30_000);
  const totals = await Promise.all([...summing, sumWords(channels[0], 'words', words)]);
  expect(totals.map(({ values }) => values[0])).toEqual(times(6, () => 6));
  hub.close();
  await serving;
});

test('a holder whose letter would burst the answer is named', async () => {
  const protocol = (channel) =>
    publishBytes(channel, 'names', new Uint8Array(channel.self === 2 ? MAX_MESSAGE_BYTES / 2 : 1));
  expect(await outcome(seatStar(), protocol)).toEqual(
    toAll('Ben (holder 2) sent a "names" message that is too large.'),
  );
});

test('a hub signs no first round of other terms, though all the holders agree on it', async () => {
  const protocol = (channel) =>
    channel.secure(hash('invented terms'), new ExchangeKey(hash('key')));
  const star = seatStar();
  for (const { failure } of failures(await runStar(star, protocol)))
    expect(failure.code).toBe('other-ceremony');
  expect(star.channels[0].chains()).toEqual([[]]);
});

test('a hub that is closed as it signs an answer does not post it', async () => {
  const star = seatStar();
  const sign = star.coordinator.sign.bind(star.coordinator);
  star.coordinator.sign = (message) => {
    star.hub.close();
    return sign(message);
  };
  const post = vi.spyOn(Mailbox.prototype, 'post');
  for (const channel of star.channels) await channel.broadcast('names', Uint8Array.of(1));
  await star.hub.run();
  expect(post).toHaveBeenCalledTimes(3);
  post.mockRestore();
});

test("a hub records and posts one holder's private letters before it makes the next's", async () => {
  const events = [];
  const wire = (from, to, frame, pass) => {
    if (from === HUB && decodeFrame(frame)?.tag === 'letters') events.push(to);
    pass(frame);
  };
  const star = seatStar({ wire, judging: async () => {} });
  const { note } = AnswerRecord.prototype;
  const spy = vi.spyOn(AnswerRecord.prototype, 'note').mockImplementation(function (link, body) {
    if (link.tag === 'letters') events.push('note');
    note.call(this, link, body);
  });
  await runStar(star, async (channel) => {
    await channel.secure(termsHash(star.terms), new ExchangeKey(hash('key', channel.self)));
    await exchange(channel, 'letters', () => []);
  });
  spy.mockRestore();
  expect(events.slice(0, 6)).toEqual(['note', 1, 'note', 2, 'note', 3]);
});

afterEach(() => vi.useRealTimers());

test('a hub waits for a crowd as long as its own line may take, and holders longer', async () => {
  const { hub, channels } = seatStar({ parties: 60, wire: () => {} });
  const ended = [];
  await channels[0].broadcast('names', Uint8Array.of(1));
  vi.useFakeTimers();
  hub.run().catch(() => ended.push('hub'));
  channels[0].receive('names', 2, 'broadcast').catch(() => ended.push('holder'));
  const after = async (minutes) => {
    await vi.advanceTimersByTimeAsync(minutes * 60_000);
    return ended;
  };
  expect(await after(12.5)).toEqual([]);
  expect(await after(12)).toEqual(['hub']);
  expect(await after(2)).toEqual(['hub', 'holder']);
});
