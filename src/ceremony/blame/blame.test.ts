import { describe, expect, test } from 'vitest';
import { toHex } from '../../codec/bytes.ts';
import { KeymootError } from '../../codec/error.ts';
import { digest, hash } from '../../codec/hash.ts';
import { decodeMessage, encodeMessage } from '../../codec/wire.ts';
import { Conduct } from '../../files/conduct.ts';
import { evidenceText } from '../../files/evidence.ts';
import { inspect } from '../../files/inspect.ts';
import { memoryStore } from '../../files/store.ts';
import { chainHead, decodeFrame, encodeFrame, signedPart } from '../../mpc/envelope.ts';
import { TINY_SIZE } from '../../testing/holders.ts';
import { flipped, meddle } from '../../testing/meddling.ts';
import { failures, runAll, seatParties, testEngine } from '../../testing/parties.ts';
import { runCeremony } from '../ceremony.ts';
import { checkKey } from '../key-checks.ts';
import { runModulusCeremony } from '../modulus.ts';
import { checkTranscript } from '../transcript.ts';
import { keptRun } from './audit-record.ts';
import { testify, testimonySchema } from './evidence.ts';
import { Inquest } from './inquest.ts';
import { Blame, checkEvidence, judge, Unproved } from './judge.ts';

const engine = await testEngine();

/** A ceremony in which the last holder, Cy if there are three, runs the code of `cheat`. */
async function ceremony(cheat, { seed = 'blame', ...options } = {}) {
  let rewire = (_to, frame, pass) => pass(frame);
  const wire = (from, to, frame, pass) => (from === last ? rewire(to, frame, pass) : pass(frame));
  const table = seatParties({ bits: TINY_SIZE, wire, ...options });
  const last = table.terms.parties;
  const logs = table.channels.map(() => []);
  const running = runAll(table, (channel) => {
    const log = logs[channel.self - 1];
    const conduct = new Conduct(memoryStore());
    const seat = {
      terms: table.terms,
      identity: table.identities[channel.self - 1],
      channel,
      engine,
      seed: hash('test seed', seed, channel.self),
      keeper: { keep: async () => log.push('keep'), discard: async () => log.push('discard') },
      pledge: (id, deed) => conduct.pledge(id, deed).then(() => log.push(`pledge ${deed}`)),
    };
    meddle(channel, (tag, body) => {
      if (['sign', 'audit: seeds'].includes(tag)) log.push(`send ${tag}`);
      return body;
    });
    const tellAll = channel.witness.tellAll.bind(channel.witness);
    channel.witness.tellAll = (aside) => {
      if (!log.includes('send seed')) log.push('send seed');
      tellAll(aside);
    };
    const tools = {
      table,
      rewire(change) {
        rewire = change;
      },
    };
    if (channel.self === last) cheat?.(seat, tools);
    return (options.purpose === 'modulus' ? runModulusCeremony : runCeremony)(seat);
  });
  const results = await running;
  return { results, errors: failures(results).slice(0, -1), logs: logs.slice(0, -1), table };
}

/** Changes one bit of each message whose tag fits. */
const spoil = (pattern, victim) => (seat) =>
  meddle(seat.channel, (tag, body, to) =>
    pattern.test(tag) && (!victim || to === victim) ? flipped(body) : body,
  );

/** Makes the cheater's own check fail just before it would send this message. */
const cryWolf = (when) => (seat) =>
  meddle(seat.channel, (tag, body) => {
    if (tag === when) throw new KeymootError('Ada dealt me a bad share.');
    return body;
  });

/** Gives Ada another broadcast than the rest, properly signed. */
const equivocate = (when) => (seat, tools) =>
  tools.rewire(async (to, bytes, pass) => {
    const frame = decodeFrame(bytes);
    if (to !== 1 || frame?.tag !== when) return pass(bytes);
    const body = flipped(frame.body);
    const other = { ...frame, body, digests: [await digest(body)] };
    const signature = await seat.identity.sign(signedPart(chainHead(other, other), frame.heard));
    pass(encodeFrame({ ...other, signature }));
  });

const withholdSeed = (seat) => {
  seat.channel.witness.tellAll = () => {};
};

/** Cuts the wait for seeds short, and no other wait. */
function hurry({ table }) {
  for (const { witness } of table.channels) witness.patienceMs = 1500;
}

/** The run that a seat is in, which a cheater knows as well as its own software does. */
function watchRun(seat) {
  const seen = { commitments: [], nonces: [] };
  const start = seat.channel.position();
  const receive = seat.channel.receive.bind(seat.channel);
  seat.channel.receive = async (tag, from, delivery) => {
    const body = await receive(tag, from, delivery);
    if (tag === 'seed commitment') seen.commitments[from - 1] = body;
    if (tag === 'nonce') seen.nonces[from - 1] = body;
    return body;
  };
  return { ...seen, terms: seat.terms, attempt: 1, start };
}

async function alarmOf(seat, run, seed = seat.seed) {
  const { round } = seat.channel.position();
  const statement = { holder: seat.channel.self, seed, alarm: true, round, messages: [] };
  return encodeMessage(await testify(seat.identity, run, statement));
}

const fileOf = (blame) => new File([evidenceText(blame).text], 'evidence.json');

/** Every honest holder gives the same verdict, and an outsider gets it from the file. */
async function expectBlamed({ errors, logs, table }, deed) {
  for (const error of errors) {
    expect(error).toBeInstanceOf(Blame);
    expect([error.culprit, error.message]).toEqual([table.terms.parties, errors[0].message]);
  }
  expect(errors[0].message).toMatch(deed);
  expect(logs.flat()).not.toContain('send sign');
  const file = fileOf(errors[0]);
  expect((await inspect(engine, file)).checked.at(-1)).toContain(errors[0].message);
  expect(file.size).toBeLessThan(20_000);
}

describe('a cheater is named', () => {
  test.each([
    ['a wrong product share', spoil(/^secret: open$/), 'secret: open'],
    ['wrong sieve residues', spoil(/^search: open$/), 'search: open'],
    ['a forged certificate value', spoil(/^certificate$/), 'certificate'],
    ['a bad share dealt to Ada alone', spoil(/^dealing: shares$/, 1), 'dealing: shares'],
  ])('for %s', async (_, cheat, step) => {
    const outcome = await ceremony(cheat);
    await expectBlamed(outcome, new RegExp(`does not allow, in round \\d+ \\("${step}"`));
    for (const log of outcome.logs) expect(log).toEqual(['pledge open', 'send seed']);
  });

  test.each([
    ['replicated', 3],
    ['ot', 2],
    ['lattice', 2],
  ])(
    'under the %s multiplier',
    async (multiplier, parties) => {
      const cheat = (seat) => {
        spoil(/^search: open$/)(seat);
        cryWolf('trial division')(seat);
      };
      await expectBlamed(await ceremony(cheat, { multiplier, parties }), '"search: open"');
    },
    120_000,
  );

  test('among four who make a modulus alone', async () => {
    const options = { parties: 4, threshold: 4, purpose: 'modulus' };
    await expectBlamed(await ceremony(spoil(/^certificate$/), options), '"certificate"');
  });

  test('for a forged screen value, once a check fails', async () => {
    const cheat = (seat) => {
      spoil(/^screen$/)(seat);
      spoil(/^certificate$/)(seat);
    };
    await expectBlamed(await ceremony(cheat), '"screen"');
  });

  test.each(['screen', 'trial decryption'])('for telling Ada another "%s"', async (tag) => {
    const outcome = await ceremony(equivocate(tag));
    await expectBlamed(outcome, 'sent different messages to different holders');
    // Ben may have got as far as READY.
    for (const log of outcome.logs.filter((log) => log.includes('keep'))) {
      expect(log).toEqual(['keep', 'discard', 'pledge open', 'send seed']);
    }
  });

  test('for two broadcasts, even if they open no seed', async () => {
    const cheat = (seat, tools) => {
      equivocate('screen')(seat, tools);
      withholdSeed(seat);
      hurry(tools);
    };
    const outcome = await ceremony(cheat);
    await expectBlamed(outcome, 'different messages');
    const { checked, unchecked } = await inspect(engine, fileOf(outcome.errors[0]));
    expect(checked).toHaveLength(1);
    expect(unchecked).toContain('not in which ceremony');
  });

  test.each(['search: open', 'trial decryption'])(
    'for a false complaint before "%s"',
    async (tag) => {
      await expectBlamed(await ceremony(cryWolf(tag)), 'raised a false alarm');
    },
  );

  test('for a seed that does not match its commitment, shown to Ada alone', async () => {
    const cheat = (seat, tools) => {
      const run = watchRun(seat);
      const tellAll = seat.channel.witness.tellAll;
      cryWolf('screen')(seat);
      tools.rewire((to, frame, pass) => (decodeFrame(frame) || to === 1) && pass(frame));
      seat.channel.witness.tellAll = async (aside) => {
        if (decodeMessage(testimonySchema, aside).holder !== 3) return;
        tellAll(await alarmOf(seat, run, hash('another seed')));
      };
    };
    await expectBlamed(await ceremony(cheat), 'does not match their commitment');
  });
});

describe('nobody is blamed', () => {
  test('in an honest ceremony, where each records the signing before it is sent', async () => {
    const { results, logs } = await ceremony();
    await checkKey(results[0].value.share.key);
    for (const log of logs) expect(log).toEqual(['keep', 'pledge sign', 'send sign', 'keep']);
  });

  test('for withholding a seed, which is reported as silence', async () => {
    const { errors } = await ceremony((seat, tools) => {
      spoil(/^certificate$/)(seat);
      withholdSeed(seat);
      hurry(tools);
    });
    for (const error of errors) {
      expect(error).toBeInstanceOf(Unproved);
      expect([error.culprit, error.suspects]).toEqual([undefined, [3]]);
      expect(error.message).toMatch(/no seed came from Cy .* proves nothing/);
    }
  });

  test.each([
    ['body', (frame) => ({ ...frame, body: flipped(frame.body) })],
    ['signature', (frame) => ({ ...frame, signature: flipped(frame.signature, 0) })],
  ])('for a %s that a relay could have damaged, and no seed is opened', async (_, damage) => {
    const { errors, logs } = await ceremony((_seat, tools) =>
      tools.rewire((to, bytes, pass) => {
        const frame = decodeFrame(bytes);
        pass(to === 1 && frame?.tag === 'screen' ? encodeFrame(damage(frame)) : bytes);
      }),
    );
    for (const error of errors) expect(error).not.toBeInstanceOf(Blame);
    expect(logs).toEqual([[], []]);
  });

  test('for a false alarm padded with junk, but the accuser is reported', async () => {
    const junk = { from: 1, head: hash('a'), heard: hash('b'), signature: new Uint8Array(64) };
    const { errors } = await ceremony((seat) => {
      cryWolf('screen')(seat);
      seat.channel.witness.messagesSince = () => [junk];
    });
    for (const error of errors) {
      expect(error).toBeInstanceOf(Unproved);
      expect(error.suspects).toEqual([3]);
      expect(error.message).toContain('does not bear out the alarm raised by Cy');
    }
  });

  test('or cleared by a replay that fits no message', async () => {
    const [{ evidence }] = (await ceremony(cryWolf('screen'))).errors;
    const opened = { alarm: false, round: 10_000, messages: [] };
    const testimonies = evidence.testimonies.map((one) => ({ ...one, ...opened }));
    expect((await judge(engine, { ...evidence, testimonies })).message).toContain('clears nobody');
  });

  test('for an engine that breaks', async () => {
    const { errors, logs } = await ceremony((seat) => {
      seat.engine = { ...engine, pow: () => Promise.reject(new KeymootError('A thread died.')) };
    });
    expect(errors.map(({ message }) => message)).toEqual(['A thread died.', 'A thread died.']);
    expect(logs).toEqual([[], []]);
  });

  test('by evidence that was trimmed or altered, but the cheater', async () => {
    const [{ evidence }] = (await ceremony(spoil(/^dealing: shares$/, 1))).errors;
    const { testimonies, messages, start } = evidence;
    expect((await checkEvidence(engine, { ...evidence, messages: [] })).culprit).toBe(3);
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
      await expect(checkEvidence(engine, { ...evidence, ...change })).rejects.toThrow(
        'proves nothing',
      );
    }
    // Even a judge who checked no testimony finds no signature that fits a false replay.
    const framed = { ...evidence, start: { ...start, round: 1 } };
    expect(await judge(engine, framed)).not.toBeInstanceOf(Blame);
  });
});

describe('a false alarm from one who has collected', () => {
  /** Cy hears this round without sending its own part, and then raises an alarm. */
  const collectThenCry = (when) => (seat) => {
    const run = watchRun(seat);
    const { channel } = seat;
    const broadcast = channel.broadcast;
    channel.broadcast = async (tag, body) => {
      if (tag !== when) return broadcast(tag, body);
      await new Promise((resolve) => setTimeout(resolve, 700));
      channel.witness.tellAll(await alarmOf(seat, run));
      await new Promise((resolve) => setTimeout(resolve, 700));
      throw new KeymootError('Cy left.');
    };
  };

  test('READYs is answered, but only after the stored share is gone', async () => {
    const outcome = await ceremony(collectThenCry('ready'));
    await expectBlamed(outcome, 'false alarm');
    for (const log of outcome.logs)
      expect(log).toEqual(['keep', 'discard', 'pledge open', 'send seed']);
  });

  test('signatures is ignored, so the key that they hold stays secret', async () => {
    const { logs, errors } = await ceremony(collectThenCry('sign'));
    for (const log of logs) expect(log).toEqual(['keep', 'pledge sign', 'send sign']);
    expect(errors.map(({ message }) => message)).toEqual(['Cy left.', 'Cy left.']);
  });
});

test('a holder who has opened never signs, and one who has signed never opens, even after a crash', async () => {
  const store = memoryStore();
  await new Conduct(store).pledge(hash('one'), 'open');
  await new Conduct(store).pledge(hash('two'), 'sign');
  await expect(new Conduct(store).pledge(hash('one'), 'sign')).rejects.toThrow('never sign');
  await expect(new Conduct(store).pledge(hash('two'), 'open')).rejects.toThrow('never open');
});

test('a refresh or a reshare can have no inquest', () => {
  const { terms, channels } = seatParties();
  const seat = { terms: { ...terms, change: { kind: 'refresh' } }, channel: channels[0] };
  expect(() => new Inquest(seat)).toThrow('live key');
});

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
    const { results, logs } = await ceremony((seat) => Object.assign(seat, { restarts }), {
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
    expect((await ceremony(cheatQuietly(1))).errors).toEqual([undefined, undefined]);
    const outcomes = [
      await ceremony(cheatQuietly(1), { audit: 2 }),
      await ceremony(cheatQuietly(2), { audit: 2 }),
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
    await expectBlamed(await ceremony(cheat, { audit: 2 }), '"certificate"');
  });

  test.each([
    ['audit: coin', 'another coin'],
    ['audit: seeds', 'did not open their seeds'],
  ])('ends with nothing stored if "%s" is wrong', async (tag, deed) => {
    const { errors, logs } = await ceremony(spoil(new RegExp(`^${tag}$`)), { audit: 2 });
    for (const error of errors) expect(error.message).toMatch(new RegExp(`^Cy .*${deed}`));
    expect(logs.flat()).not.toContain('keep');
  });
});
