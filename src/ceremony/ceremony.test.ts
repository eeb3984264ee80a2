import { describe, expect, test } from 'vitest';
import { toHex } from '../codec/bytes.ts';
import { STAGES } from '../codec/failure.ts';
import { hash } from '../codec/hash.ts';
import { shareFile } from '../formats/save.ts';
import { Identity } from '../identity/signing.ts';
import { createEngine } from '../kernel/index.ts';
import { fingerprint, headerHash } from '../keys/group-key.ts';
import { checkKey, checkKeyProofs, checkShare } from '../keys/key-checks.ts';
import { checkTranscript } from '../keys/transcript.ts';
import { add, encrypt } from '../paillier/ciphertext.ts';
import { Combiner, decryptShare } from '../paillier/reveal.ts';
import { seeded } from '../testing/known-factors.ts';
import { flipped, meddle } from '../testing/meddling.ts';
import { attemptCeremony, failures, makeKey, runSteps, testEngine } from '../testing/parties.ts';
import { factorByPooling } from '../testing/pooling.ts';
import { wholeNumbers } from '../testing/readings.ts';

// Seeded, so that every run takes as long. Other seeds give the same results.
const seed = 's7';
const SHAPES = [
  { threshold: 2, parties: 3, seed },
  { threshold: 2, parties: 4, seed: 's2' },
  { threshold: 3, parties: 5, seed: 's4' },
  { threshold: 4, parties: 7, seed: 's3' },
];

const engine = await testEngine();
const made = new Map();
for (const shape of SHAPES) made.set(shape.parties, await makeKey(shape));
const [{ share, transcript }] = made.get(3);
const { key } = share;

function subsets(items, size) {
  if (size === 0) return [[]];
  return items.flatMap((item, i) =>
    subsets(items.slice(i + 1), size - 1).map((rest) => [item, ...rest]),
  );
}

function orders(items) {
  if (items.length === 0) return [[]];
  return items.flatMap((item, i) => orders(items.toSpliced(i, 1)).map((rest) => [item, ...rest]));
}

/** A ceremony in which `rewrite(index, tag, body)` decides what each party says. */
function attemptWith(rewrite, change = () => ({})) {
  return attemptCeremony({
    seed,
    alter(seat, index) {
      meddle(seat.channel, (tag, body) => rewrite(index, tag, body) ?? body);
      return { ...seat, ...change(index) };
    },
  });
}

describe.each(SHAPES)('$threshold of $parties', ({ parties, threshold }) => {
  const outcomes = made.get(parties);
  const shares = outcomes.map((outcome) => outcome.share);
  const [{ key }] = shares;

  test('everyone ends with the same signed key and transcript, and a share that fits', async () => {
    await checkKey(key);
    await checkKeyProofs(engine, key);
    await checkTranscript(outcomes[0].transcript);
    for (const [i, { share, transcript }] of outcomes.entries()) {
      expect([share.index, share.key, transcript]).toEqual([i + 1, key, outcomes[0].transcript]);
      await checkShare(engine, share);
    }
    expect(key.colluders).toBe(threshold - 1);
  });

  test('k share files factor N into two primes of exact length, and fewer do not', async () => {
    const files = await Promise.all(
      shares.map(async (own) => JSON.parse(await shareFile(own).text())),
    );
    for (const enough of [files.slice(0, threshold), files.slice(-threshold), files]) {
      const [p, q] = factorByPooling(enough, 1024);
      expect(p * q).toBe(key.n);
    }
    for (const tooFew of subsets(files, threshold - 1)) {
      expect(() => factorByPooling(tooFew, 1024)).toThrow('do not factor');
    }
    expect(() => factorByPooling(files, 1026)).toThrow('wrong length');
  });

  test('14, 0 and 27 add up to 41 for any k holders', async () => {
    const inputs = await Promise.all([14n, 0n, 27n].map((value) => encrypt(engine, key, [value])));
    const total = await add(engine, key, inputs);
    const parts = await Promise.all(shares.map((own) => decryptShare(engine, key, own, total)));
    const sets = subsets(parts, threshold);
    // Seven holders have 840 orderings, so they try only a spread of the sets.
    for (const order of parties <= 5 ? sets.flatMap(orders) : sets.filter((_, i) => i % 8 === 2)) {
      const combiner = new Combiner(engine, key, total);
      for (const part of order) await combiner.add(part);
      expect(wholeNumbers(await combiner.read())).toEqual([41n]);
    }
  });
});

describe('randomness', () => {
  test('the same seeds give the same outcome, whatever the timing and the kernel', async () => {
    const delays = seeded('delays');
    const other = await createEngine({ kernel: 'extmul' });
    const stages = new Set();
    const again = await makeKey({
      seed,
      wire: (_from, _to, frame, pass) => setTimeout(() => pass(frame), Number(delays.below(15n))),
      alter: (seat, index) =>
        index === 2
          ? { ...seat, engine: other, onProgress: ({ stage }) => stages.add(stage) }
          : seat,
    });
    expect(again).toEqual(made.get(3));
    expect([...stages]).toEqual(STAGES);
  });

  test("a party's stream is its own, and depends on the terms and the seeds", async () => {
    const draw = async ({ rng }) => toHex(rng.bytes(16));
    const runs = [{}, { threshold: 3 }, { purpose: 'tallies' }, { seed: 'other' }];
    const drawn = await Promise.all(runs.map((options) => runSteps(options, draw)));
    expect(new Set(drawn.flat()).size).toBe(12);
  });

  test('one party without a given seed makes everything new for all', async () => {
    const exchangeKeys = new Set();
    for (const _ of [1, 2]) {
      await attemptWith(
        (_index, tag, body) => {
          if (tag === 'exchange key') exchangeKeys.add(toHex(body));
          if (tag === 'pair seeds') throw new Error('Far enough.');
        },
        (index) => (index === 3 ? { seed: undefined } : {}),
      );
    }
    expect(exchangeKeys.size).toBe(6);
  });
});

describe("Ada's share", () => {
  async function watchAda(forgedTag, keep = async () => {}) {
    const events = [];
    const keeper = {
      async keep(kept) {
        await new Promise((resolve) => setTimeout(resolve));
        await keep();
        expect(kept.share.secret).toBe(share.secret);
        events.push(`keep with ${kept.key.signatures.length} signatures`);
      },
      discard: async () => events.push('discard'),
    };
    const results = await attemptWith(
      (index, tag, body) => {
        if (index === 1 && ['ready', 'sign'].includes(tag)) events.push(tag);
        if (index === 3 && tag === forgedTag) return flipped(body, 0);
      },
      (index) => (index === 1 ? { keeper } : {}),
    );
    return { events, errors: failures(results) };
  }

  test('is stored before READY, and again once the key is signed', async () => {
    expect((await watchAda()).events).toEqual([
      'keep with 0 signatures',
      'ready',
      'sign',
      'keep with 3 signatures',
    ]);
  });

  test('is discarded if READY fails, and she does not sign', async () => {
    const { events, errors } = await watchAda('ready');
    expect(events).toEqual(['keep with 0 signatures', 'ready', 'discard']);
    expect(errors[0].message).toBe(
      'Cy (holder 3) sent a signature that does not fit the transcript.',
    );
  });

  test('stays if signing fails', async () => {
    const { events, errors } = await watchAda('sign');
    expect(events).toEqual(['keep with 0 signatures', 'ready', 'sign']);
    expect(errors[0].message).toBe('Cy (holder 3) sent a signature that does not fit the key.');
  });

  test('if it cannot be stored, nobody gets a key', async () => {
    const { events, errors } = await watchAda(undefined, () =>
      Promise.reject(new Error('Disk full.')),
    );
    expect(events).toEqual([]);
    expect(errors.map((error) => error.message)).toEqual([
      'Disk full.',
      'Disk full.',
      'Disk full.',
    ]);
  });
});

/** Copies of a value, each with one leaf changed or one list cut short. Long lists give their ends. */
function* alterations(value, path = '') {
  if (value instanceof Uint8Array) yield [path, flipped(value)];
  else if (typeof value === 'bigint') yield [path, value + 1n];
  else if (typeof value === 'number') yield [path, value + 1];
  else if (typeof value === 'boolean') yield [path, !value];
  else if (typeof value === 'string') yield [path, `${value}x`];
  else if (Array.isArray(value)) {
    yield [`${path} shortened`, value.slice(0, -1)];
    yield [`${path} lengthened`, [...value, value[0]]];
    for (const i of new Set([0, value.length - 1])) {
      for (const [where, item] of alterations(value[i], `${path}[${i}]`))
        yield [where, value.with(i, item)];
    }
  } else {
    for (const [name, field] of Object.entries(value)) {
      for (const [where, item] of alterations(field, `${path}.${name}`))
        yield [where, { ...value, [name]: item }];
    }
  }
}

const refusal = { name: 'KeymootError' };

describe('a key', () => {
  test('is refused if any field is altered', async () => {
    for (const [where, altered] of alterations(key)) {
      await expect(checkKey(altered), where).rejects.toMatchObject(refusal);
    }
  });

  test('is refused without every signature, naming who is missing', async () => {
    const { signatures } = key;
    await expect(checkKey({ ...key, signatures: [] })).rejects.toThrow(/Ada.*Ben.*Cy/);
    for (const forged of [signatures[0], transcript.ready[1]]) {
      await expect(checkKey({ ...key, signatures: signatures.with(1, forged) })).rejects.toThrow(
        'signature from Ben (holder 2).',
      );
    }
  });

  async function signedByAll(change) {
    const altered = { ...key, ...change };
    const signers = made.get(3).map((outcome) => new Identity(outcome.share.signingSecret));
    return {
      ...altered,
      signatures: await Promise.all(signers.map((signer) => signer.sign(headerHash(altered)))),
    };
  }

  test.each([
    ['epoch', { epoch: 1 }],
    ['F', { scale: 1n }],
    ['θ', { scale: key.scale + 6n * key.n }],
    ['protocol', { protocol: undefined }],
    ['audit', { audit: { runs: 2, coins: Array(3).fill(key.ceremony), restarts: [[], [], []] } }],
    ['γ', { gamma: 6n }],
    ['S', { shareBound: 1n }],
    ['number of colluders', { colluders: 2 }],
    ['G', { generator: key.n }],
    ['constant term', { commitments: key.commitments.with(0, 1n) }],
    ['degree', { commitments: [...key.commitments, 1n] }],
    ['modulus', { n: key.n + 1n, generator: 1n, commitments: [1n + 72n * (key.n + 1n), 1n] }],
  ])('is refused with a wrong %s, though everyone signed it', async (_, change) => {
    await expect(checkKey(await signedByAll(change))).rejects.toThrow('do not fit together');
  });

  test('of the toy size is refused unless it is marked as a rehearsal', async () => {
    await expect(checkKey(await signedByAll({ rehearsal: false }))).rejects.toThrow('key size');
  });

  test('fails its proofs with a chosen G or the certificate of another ceremony', async () => {
    await expect(checkKeyProofs(engine, { ...key, generator: 4n })).rejects.toThrow('not hashed');
    await expect(checkKeyProofs(engine, { ...key, ceremony: hash('other') })).rejects.toThrow(
      'certificate',
    );
  });

  test('has a fingerprint that covers N, the roster, k and the purpose', () => {
    const { n, roster, threshold, purpose } = key;
    for (const [where, change] of alterations({ n, roster, threshold, purpose })) {
      expect(fingerprint({ ...key, ...change }), where).not.toBe(fingerprint(key));
    }
  });
});

test('a share is refused if any field is altered', async () => {
  const { key: _, ...own } = share;
  for (const [where, altered] of alterations(own)) {
    await expect(checkShare(engine, { ...altered, key }), where).rejects.toMatchObject(refusal);
  }
});

test('a transcript is refused if any field is altered, or with another key', async () => {
  const { key: _, ...record } = transcript;
  const reordered = [['chains swapped', { ...record, chains: record.chains.toReversed() }]];
  for (const [where, altered] of [...alterations(record), ...reordered]) {
    await expect(checkTranscript({ ...altered, key }), where).rejects.toMatchObject(refusal);
  }
  for (const change of [{ key: made.get(4)[0].share.key }, { ready: key.signatures }]) {
    await expect(checkTranscript({ ...transcript, ...change })).rejects.toMatchObject(refusal);
  }
});
