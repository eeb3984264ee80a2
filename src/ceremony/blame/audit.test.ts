import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod/mini';
import { toHex } from '../../codec/bytes.ts';
import { hash } from '../../codec/hash.ts';
import { decodeMessage, encodeMessage } from '../../codec/wire.ts';
import { keptRun } from '../../keys/audit-record.ts';
import { checkKey } from '../../keys/key-checks.ts';
import { checkTranscript } from '../../keys/transcript.ts';
import { expectBlamed, spoil, watchRun, withCheater } from '../../testing/cheaters.ts';
import { flipped, meddle } from '../../testing/meddling.ts';
import { testEngine } from '../../testing/parties.ts';
import { ProgressMeter } from '../progress.ts';
import { isGenuine, testify, testimonySchema } from './evidence.ts';
import { SentMessageLog } from './sent-message-log.ts';

const engine = await testEngine();

describe('audited mode', () => {
  /** Changes one rejected candidate's screen value in run `run`, which fails no check. */
  const cheatQuietly = (run) => (seat) => {
    let [runs, done] = [0, false];
    meddle(seat.channel, (tag, body) => {
      if (tag === 'nonce') runs++;
      if (tag !== 'screen' || runs !== run || done) return body;
      done = true;
      return flipped(body);
    });
  };

  test('makes a key that records the toss and the restarts, and signs the survivor alone', async () => {
    const restarts = ['Cy (holder 3) left during the ceremony.'];
    const { results, logs } = await withCheater((seat) => Object.assign(seat, { restarts }), {
      audit: 3,
    });
    const { share, transcript } = results[0].value;
    const { audit } = share.key;
    expect(audit).toMatchObject({ runs: 3, restarts: [[], [], restarts] });
    await checkKey(share.key);
    await checkTranscript(transcript);
    const opening = ['pledge open', 'pledge open', 'send audit: seeds'];
    for (const log of logs)
      expect(log).toEqual([...opening, 'keep', 'pledge sign', 'send sign', 'keep']);
    for (const change of [undefined, { ...audit, runs: 4 }, { ...audit, restarts: [[], [], []] }]) {
      await expect(checkKey({ ...share.key, audit: change })).rejects.toThrow('altered');
    }
    const otherToss = { ...share.key, audit: { ...audit, coins: audit.coins.toReversed() } };
    await expect(checkTranscript({ ...transcript, key: otherToss })).rejects.toThrow('audit');
  });

  test('names a quiet cheater unless the toss keeps that very run, where plain mode sees nothing', async () => {
    expect((await withCheater(cheatQuietly(1))).errors).toEqual([undefined, undefined]);
    const outcomes = [
      await withCheater(cheatQuietly(1), { audit: 2 }),
      await withCheater(cheatQuietly(2), { audit: 2 }),
    ];
    const lucky = outcomes.findIndex(({ errors }) => !errors[0]);
    expect(keptRun(outcomes[lucky].results[0].value.share.key.audit)).toBe(lucky);
    await expectBlamed(outcomes[1 - lucky], '"screen"');
    expect(outcomes[1 - lucky].logs.flat()).not.toContain('keep');
  });

  test('answers a failed check in a later run', async () => {
    const cheat = (seat) => {
      const ids = new Set();
      meddle(seat.channel, (tag, body) => {
        if (tag === 'nonce') ids.add(toHex(body));
        return ids.size === 2 && tag === 'certificate' ? flipped(body) : body;
      });
    };
    await expectBlamed(await withCheater(cheat, { audit: 2 }), '"certificate"');
  });

  test.each([
    ['audit: coin', 'another coin'],
    ['audit: seeds', 'did not open their seeds'],
  ])('ends with nothing stored if "%s" is wrong', async (tag, deed) => {
    const { errors, logs } = await withCheater(spoil(new RegExp(`^${tag}$`)), { audit: 2 });
    for (const error of errors) expect(error.message).toMatch(new RegExp(`^Cy .*${deed}`));
    expect(logs.flat()).not.toContain('keep');
  });

  test('names a holder who opens, under their signature, another seed than they ran', async () => {
    const cheat = (seat) => {
      const { channel, identity } = seat;
      const [broadcast, runs] = [channel.broadcast, []];
      channel.broadcast = async (tag, body) => {
        if (tag === 'seed commitment') runs.push(watchRun(seat));
        if (tag !== 'audit: seeds') return broadcast(tag, body);
        const [honest] = decodeMessage(z.array(testimonySchema), body);
        const run = runs[(await isGenuine(runs[0], honest)) ? 0 : 1];
        const forged = await testify(identity, run, { ...honest, seed: hash('another seed') });
        return broadcast(tag, encodeMessage([forged]));
      };
    };
    const outcome = await withCheater(cheat, { audit: 2 });
    await expectBlamed(outcome, 'does not match their commitment');
    expect(outcome.logs.flat()).not.toContain('keep');
  });

  test('has each holder replay the others and not themselves', async () => {
    const entered = vi.spyOn(ProgressMeter.prototype, 'enter');
    const { errors } = await withCheater(undefined, { audit: 2 });
    const sidesPlayed = entered.mock.calls.filter(([stage]) => stage === 'search').length;
    entered.mockRestore();
    expect(errors).toEqual([undefined, undefined]);
    expect(sidesPlayed).toBe(3 * 2 + 3 * (3 - 1));
  });

  test('does no heavy arithmetic twice for a holder whose log has run out', async () => {
    const isWhole = vi.spyOn(SentMessageLog.prototype, 'isWhole', 'get').mockReturnValue(false);
    const asked = [];
    const pow = (batch) => {
      if (batch.length > 0) asked.push(batch.map(Object.values).join());
      return engine.pow(batch);
    };
    const cheat = (seat) => Object.assign(seat, { engine: { ...engine, pow } });
    const { errors } = await withCheater(cheat, { audit: 2 });
    isWhole.mockRestore();
    expect(errors).toEqual([undefined, undefined]);
    expect(asked.length).toBeGreaterThan(20);
    expect(new Set(asked).size).toBe(asked.length);
  });
});

test('a log that passes its limit is given up, and leaves its room to others', async () => {
  const log = new SentMessageLog({ self: 1, parties: 2, broadcast() {}, send() {} }, 5);
  await log.channel.send('a', () => new Uint8Array(2));
  expect([log.isWhole, log.bytes]).toEqual([true, 4]);
  await log.channel.broadcast('b', new Uint8Array(2));
  expect([log.isWhole, log.bytes]).toEqual([false, 0]);
});
