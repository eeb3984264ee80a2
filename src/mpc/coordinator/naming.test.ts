import { afterEach, describe, expect, test, vi } from 'vitest';
import { KeymootError } from '../../codec/error.ts';
import { fault, HUB } from '../../codec/failure.ts';
import { times } from '../../codec/lists.ts';
import { MAX_MESSAGE_BYTES } from '../../codec/wire.ts';
import { dishonestStar } from '../../testing/dishonest-hub.ts';
import { failures } from '../../testing/parties.ts';
import { runStar, seatStar } from '../../testing/star.ts';
import { publishBytes } from '../channel.ts';

const NAMED = "Hal (the coordinator) signed sums that do not fit the holders' signed fingerprints.";
const FAILED = 'The total is wrong, so some holder computed wrongly.';
const UNTOLD = `${FAILED} Or else Hal (the coordinator) altered a sum: there is no telling which, since the sums could not be checked.`;

const outcome = async (star, protocol) =>
  failures(await runStar(star, protocol)).map((error) => error?.message);
const toAll = (message) => times(3, () => message);
const add = (channel, term = BigInt(channel.self) ** 2n) =>
  channel.reduce('sum', 'sum', [{ modulus: 50n, values: [term] }]);
/** Leaves holder 2's term out. */
const dropping = (tag, reply) =>
  tag === 'sum' ? { ...reply, common: [Uint8Array.of(1 + 9)] } : reply;

/** Holder 2 shows the fingerprints of no terms at all. */
function lieAboutTerms({ channels }) {
  const broadcast = channels[1].broadcast.bind(channels[1]);
  channels[1].broadcast = (tag, body) => broadcast(tag, new Uint8Array(body.length));
}

describe('before READY,', () => {
  const protocol = async (channel) => {
    await add(channel);
    await channel.checkSums();
  };

  test("a coordinator who has dropped a holder's term is named", async () => {
    expect(await outcome(dishonestStar({}, dropping), protocol)).toEqual(toAll(NAMED));
  });

  test('a holder with a false fingerprint cannot get an honest coordinator named', async () => {
    const star = seatStar();
    lieAboutTerms(star);
    expect(await outcome(star, protocol)).toEqual(
      toAll(
        'Ben (holder 2) signed a fingerprint that does not fit what they had sent. The sums could not be checked, so a coordinator who altered one cannot be told from a holder who lies.',
      ),
    );
  });
});

describe('after a failed check,', () => {
  const checking = (termOf) => async (channel) => {
    const [[total]] = await add(channel, termOf?.(channel.self));
    if (total !== 1n + 4n + 9n) throw await channel.account(new KeymootError(FAILED));
  };

  test('a coordinator who caused it is named, and no holder suspected', async () => {
    expect(await outcome(dishonestStar({}, dropping), checking())).toEqual(toAll(NAMED));
  });

  test('an honest coordinator is cleared', async () => {
    const wrongTerms = checking(() => 1n);
    expect(await outcome(seatStar(), wrongTerms)).toEqual(toAll(FAILED));
  });

  test('a coordinator who then falls silent is neither named nor cleared', async () => {
    const star = dishonestStar({}, (tag, reply) => {
      if (tag === 'alarm')
        for (const channel of star.channels) channel.drop(HUB, new KeymootError('Hal left.'));
      return dropping(tag, reply);
    });
    expect(await outcome(star, checking())).toEqual(toAll(`${UNTOLD} Hal left.`));
  });

  test('one who alone fails it is reported, and nobody is said to compute wrongly', async () => {
    const protocol = async (channel) => {
      await add(channel);
      if (channel.self === 2) throw await channel.account(new KeymootError(FAILED));
      await add(channel);
    };
    const told = await outcome(seatStar(), protocol);
    const [report] = told;
    expect(report).toMatch(/^A check failed for Ben \(holder 2\) but not for .* may be the cause/);
    expect(told).toEqual([report, `${UNTOLD} ${report}`, report]);
  });

  test("a holder's own signed message needs no second look", async () => {
    const protocol = async (channel) => {
      await add(channel);
      throw await channel.account(fault(2, 'bad-share'));
    };
    expect(await outcome(dishonestStar({}, dropping), protocol)).toEqual(
      toAll('Ben (holder 2) dealt a share that does not match their commitments.'),
    );
  });
});

test('a holder whose letter would burst the answer is named', async () => {
  const protocol = (channel) =>
    publishBytes(channel, 'names', new Uint8Array(channel.self === 2 ? MAX_MESSAGE_BYTES / 2 : 1));
  expect(await outcome(seatStar(), protocol)).toEqual(
    toAll('Ben (holder 2) sent a "names" message that is too large.'),
  );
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
