import { describe, expect, test } from 'vitest';
import { KeymootError } from '../../codec/error.ts';
import { hash } from '../../codec/hash.ts';
import { checkKey } from '../../keys/key-checks.ts';
import { decodeFrame, encodeFrame } from '../../mpc/envelope.ts';
import { PledgeLog } from '../../storage/pledge-log.ts';
import { memoryStore } from '../../storage/store.ts';
import {
  collectThenCry,
  expectBlamed,
  spoil,
  withCheater,
  withholdSeed,
} from '../../testing/cheaters.ts';
import { flipped } from '../../testing/meddling.ts';
import { seatParties, testEngine } from '../../testing/parties.ts';
import { BlameProtocol } from './blame-protocol.ts';
import { Blame, Unproved } from './judge.ts';

const engine = await testEngine();

describe('nobody is blamed', () => {
  test('in an honest ceremony, where each records the signing before it is sent', async () => {
    const { results, logs } = await withCheater();
    await checkKey(results[0].value.share.key);
    for (const log of logs) expect(log).toEqual(['keep', 'pledge sign', 'send sign', 'keep']);
  });

  test('for withholding a seed, which is reported as silence', async () => {
    const { errors } = await withCheater((seat, tools) => {
      spoil(/^certificate$/)(seat);
      withholdSeed(seat, tools);
    });
    for (const error of errors) {
      expect(error).toBeInstanceOf(Unproved);
      expect([error.culprit, error.failure.others]).toEqual([undefined, [3]]);
      expect(error.message).toMatch(/no seed came from Cy .* proves nothing/);
    }
  });

  test.each([
    ['body', (frame) => ({ ...frame, body: flipped(frame.body) })],
    ['signature', (frame) => ({ ...frame, signature: flipped(frame.signature, 0) })],
  ])('for a %s that a relay could have damaged, and no seed is opened', async (_, damage) => {
    const { errors, logs } = await withCheater((_seat, tools) =>
      tools.rewire((to, bytes, pass) => {
        const frame = decodeFrame(bytes);
        pass(to === 1 && frame?.tag === 'screen' ? encodeFrame(damage(frame)) : bytes);
      }),
    );
    for (const error of errors) expect(error).not.toBeInstanceOf(Blame);
    expect(logs).toEqual([[], []]);
  });

  test('for an engine that breaks', async () => {
    const { errors, logs } = await withCheater((seat) => {
      seat.engine = { ...engine, pow: () => Promise.reject(new KeymootError('A thread died.')) };
    });
    expect(errors.map(({ message }) => message)).toEqual(['A thread died.', 'A thread died.']);
    expect(logs).toEqual([[], []]);
  });
});

describe('a false alarm from one who has collected', () => {
  test('READYs is answered, but only after the stored share is gone', async () => {
    const outcome = await withCheater(collectThenCry('ready'));
    await expectBlamed(outcome, 'false alarm');
    for (const log of outcome.logs)
      expect(log).toEqual(['keep', 'discard', 'pledge open', 'send seed']);
  });

  test('signatures is ignored, so the key that they hold stays secret', async () => {
    const { logs, errors } = await withCheater(collectThenCry('sign'));
    for (const log of logs) expect(log).toEqual(['keep', 'pledge sign', 'send sign']);
    expect(errors.map(({ message }) => message)).toEqual(['Cy left.', 'Cy left.']);
  });
});

test('a holder who has opened never signs, and one who has signed never opens, even after a crash', async () => {
  const store = memoryStore();
  await new PledgeLog(store).pledge(hash('one'), 'open');
  await new PledgeLog(store).pledge(hash('two'), 'sign');
  await expect(new PledgeLog(store).pledge(hash('one'), 'sign')).rejects.toThrow('never sign');
  await expect(new PledgeLog(store).pledge(hash('two'), 'open')).rejects.toThrow('never open');
});

test('a holder whose record is damaged neither opens nor signs', async () => {
  const store = memoryStore();
  await store.set('pledges', Uint8Array.of(0xc1));
  await expect(new PledgeLog(store).pledge(hash('one'), 'sign')).rejects.toThrow('damaged');
});

test('a refresh or a reshare opens no seeds', () => {
  const { terms, channels } = seatParties();
  const seat = { terms: { ...terms, change: { kind: 'refresh' } }, channel: channels[0] };
  expect(() => new BlameProtocol(seat)).toThrow('live key');
});
