import { ed25519 } from '@noble/curves/ed25519.js';
import { sha512 } from '@noble/hashes/sha2.js';
import { describe, expect, test } from 'vitest';
import { bytesToBigint, concatBytes } from '../../codec/bytes.ts';
import { hash } from '../../codec/hash.ts';
import { signedPart } from '../../mpc/envelope.ts';
import { cryWolf, expectBlamed, spoil, withCheater } from '../../testing/cheaters.ts';
import { testEngine } from '../../testing/parties.ts';
import { findDealt } from '../steps.ts';
import { Blame, checkEvidence, judge, Unproved } from './judge.ts';

const engine = await testEngine();

/** Cy raises a false alarm, and claims to have received what `padding` gives. */
const padAlarm = (padding) => (seat) => {
  const { pledge, channel } = seat;
  cryWolf('screen')(seat);
  seat.pledge = async (...given) => {
    const messages = await padding(seat);
    channel.witness.messagesSince = () => messages;
    return pledge(...given);
  };
};

/** Ed25519 with a point of order 2 added to R, which only a check with the cofactor accepts. */
function disputedSignature(identity, message) {
  const { Point, utils } = ed25519;
  const { scalar } = utils.getExtendedPublicKey(identity.exportSecret());
  const r = Point.BASE.add(Point.fromAffine({ x: 0n, y: Point.Fp.neg(1n) })).toBytes();
  const k = bytesToBigint(sha512(concatBytes(r, identity.publicKey, message)).toReversed());
  return concatBytes(r, Point.Fn.toBytes(Point.Fn.create(1n + k * scalar)));
}

test('a false alarm is named, though it is padded with what no honest accuser would rest on', async () => {
  const padding = async ({ channel, identity }) => {
    const received = channel.witness.messagesSince(1);
    const junk = { head: hash('a'), heard: hash('b') };
    const signature = await identity.sign(signedPart(junk.head, junk.heard));
    const signedByCyAlone = [1, 2, 3, 4].map((from) => ({ ...junk, from, signature }));
    const putInAdasMouth = { ...received.at(-1), from: 1, head: junk.head };
    return [...signedByCyAlone, putInAdasMouth, ...received.slice(0, 3)];
  };
  await expectBlamed(await withCheater(padAlarm(padding)), 'raised a false alarm');
});

describe('an alarm is only reported', () => {
  test('if it shows a whole round of another attempt, which an honest holder might have been led into', async () => {
    const round = (await withCheater(cryWolf('screen'))).table.channels[2].witness.messagesSince(3);
    const { errors } = await withCheater(
      padAlarm(async () => round.slice(0, 3)),
      { attempt: 2 },
    );
    for (const error of errors) {
      expect(error).toBeInstanceOf(Unproved);
      expect(error.failure.others).toEqual([3]);
      expect(error.message).toContain('does not bear out the alarm raised by Cy');
    }
  });

  test('if it rests on a signature that some browsers take and others do not', async () => {
    const { errors, table } = await withCheater(cryWolf('screen'));
    const [{ evidence }] = errors;
    const [ada, ben, cy] = evidence.testimonies;
    const wrong = { ...ada.messages.find(({ from }) => from === 3), head: hash('a') };
    const signature = disputedSignature(table.identities[2], signedPart(wrong.head, wrong.heard));
    const misled = { ...ada, alarm: true, messages: [...ada.messages, { ...wrong, signature }] };
    const testimonies = [misled, ben, { ...cy, alarm: false }];
    expect(await judge(engine, findDealt, { ...evidence, testimonies })).toMatchObject({
      culprit: undefined,
      failure: { others: [1] },
    });
  });
});

describe('nobody is blamed', () => {
  test('by a replay in which nobody raised an alarm', async () => {
    const [{ evidence }] = (await withCheater(cryWolf('screen'))).errors;
    const opened = { alarm: false, round: 10_000, messages: [] };
    const testimonies = evidence.testimonies.map((one) => ({ ...one, ...opened }));
    expect((await judge(engine, findDealt, { ...evidence, testimonies })).failure.code).toBe(
      'idle-alarm',
    );
  });

  test('by evidence that was trimmed or altered, but the cheater', async () => {
    const [{ evidence }] = (await withCheater(spoil(/^dealing: shares$/, 1))).errors;
    const { testimonies, messages, start } = evidence;
    expect((await checkEvidence(engine, findDealt, { ...evidence, messages: [] })).culprit).toBe(3);
    const forgeries = [
      { testimonies: testimonies.slice(1) },
      { testimonies: testimonies.toReversed() },
      { testimonies: testimonies.with(0, { ...testimonies[0], messages: [] }) },
      { testimonies: testimonies.with(1, { ...testimonies[1], seed: hash('framed') }) },
      { testimonies: testimonies.with(1, { ...testimonies[1], alarm: !testimonies[1].alarm }) },
      { testimonies: [], messages: messages.map((message) => ({ ...message, from: 1 })) },
      { start: { ...start, round: 1 } },
      { attempt: 2 },
      { terms: { ...evidence.terms, test: 'miller-rabin' } },
      { nonces: evidence.nonces.toReversed() },
    ];
    for (const change of forgeries) {
      await expect(checkEvidence(engine, findDealt, { ...evidence, ...change })).rejects.toThrow(
        'proves nothing',
      );
    }
    // Even a judge who checked no testimony finds no signature that fits a false replay.
    const framed = { ...evidence, start: { ...start, round: 1 } };
    expect(await judge(engine, findDealt, framed)).not.toBeInstanceOf(Blame);
  });

  test('by evidence from which an early fault was left out', async () => {
    const { errors } = await withCheater((seat) => {
      spoil(/^screen$/)(seat);
      spoil(/^certificate$/)(seat);
    });
    const [{ evidence }] = errors;
    const testimonies = evidence.testimonies.map((one) => ({ ...one, alarm: true }));
    const verdict = await judge(engine, findDealt, { ...evidence, testimonies, messages: [] });
    expect(verdict).toMatchObject({ culprit: undefined, failure: { others: [1, 2, 3] } });
  });

  test('by evidence that mixes two attempts, but the cheater', async () => {
    const cheat = (seat) => {
      spoil(/^search: open$/)(seat);
      cryWolf('trial division')(seat);
    };
    const [one, two] = await Promise.all([1, 2].map((attempt) => withCheater(cheat, { attempt })));
    const [{ evidence }, { evidence: later }] = [one.errors[0], two.errors[0]];
    const messages = [one, two].flatMap(({ table }) => table.channels[0].witness.messagesSince(1));
    expect((await checkEvidence(engine, findDealt, { ...evidence, messages })).failure).toEqual(
      one.errors[0].failure,
    );
    const mixtures = [
      { ...evidence, messages, testimonies: [] },
      { ...evidence, testimonies: later.testimonies },
      { ...evidence, testimonies: evidence.testimonies.with(0, later.testimonies[0]) },
      { ...later, attempt: 1 },
    ];
    for (const mixture of mixtures) {
      await expect(checkEvidence(engine, findDealt, mixture)).rejects.toThrow('proves nothing');
    }
  });
});
