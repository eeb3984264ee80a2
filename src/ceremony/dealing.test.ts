import { describe, expect, test } from 'vitest';
import { bytesToBigint } from '../codec/bytes.ts';
import { hash } from '../codec/hash.ts';
import { times } from '../codec/lists.ts';
import { packResidues } from '../codec/residues.ts';
import { sum } from '../math/integers.ts';
import { candidateOf, dealKnownKey, findPrime, N, P, Q } from '../testing/known-factors.ts';
import { flawInMasks } from '../testing/masks.ts';
import { flipped, meddle, watchProducts } from '../testing/meddling.ts';
import { attemptSteps, failures, runSteps } from '../testing/parties.ts';
import { deal } from './dealing.ts';
import { passesGcdTest } from './filters.ts';
import { shareSecret } from './inversion.ts';
import { trialDecryption } from './trial-decryption.ts';

/** B and D for three parties. */
const LIMIT = 3n * N * N;
const D = 4n * 2n ** 128n * LIMIT;

async function repeat(count, step) {
  const results = [];
  while (results.length < count) results.push(await step());
  return results;
}

test('the gcd test hides p − 1 behind four fresh r, uniform modulo W', async () => {
  const seen = await runSteps({}, async (party) => {
    const products = watchProducts(party);
    await repeat(5, () => passesGcdTest(party, candidateOf(party)));
    return products('gcd test');
  });
  const [{ modulus: w, x }] = seen[0];
  expect([
    x.length,
    (N - 1n) % w,
    6n ** 256n % ((N - 1n) / w),
    w % 6n === 1n || w % 6n === 5n,
  ]).toEqual([4, 0n, 0n, true]);
  expect(
    flawInMasks(
      seen.flat().flatMap((batch) => batch.x),
      w,
    ),
  ).toBeUndefined();
});

const inversions = await runSteps({}, async (party) => {
  const products = watchProducts(party);
  const ds = await repeat(16, () => shareSecret(party, candidateOf(party)));
  return {
    ds,
    betas: products('invert').flatMap(({ y }) => y),
    zs: products('secret').flatMap(({ z }) => z),
  };
});

describe('inversion', () => {
  test('shares a d that is 0 modulo φ and 1 modulo N', () => {
    for (const d of times(16, (i) => sum(inversions.map(({ ds }) => ds[i].share)))) {
      expect([d % ((P - 1n) * (Q - 1n)), d % N, d > 0n && d < LIMIT]).toEqual([0n, 1n, true]);
    }
    expect(inversions[0].ds[0].bound).toBe(D);
  });

  test('hides φ behind a β of full length', () => {
    expect(
      flawInMasks(
        inversions.flatMap(({ betas }) => betas),
        N,
      ),
    ).toBeUndefined();
  });

  test('hides d behind masks in [0, 2^128·nN²)', () => {
    expect(
      flawInMasks(
        inversions.flatMap(({ zs }) => zs),
        2n ** 128n * LIMIT,
      ),
    ).toBeUndefined();
  });

  test('rejects a modulus with p dividing q − 1', async () => {
    const q = findPrime('q', 128, (x) => x % 12n === 11n && x % 23n === 1n);
    const shares = await runSteps({}, (party) =>
      shareSecret(party, candidateOf(party, 23n * 13n, q)),
    );
    expect(shares).toEqual([undefined, undefined, undefined]);
  });
});

test('dealing hides each dᵢ behind k − 1 fresh coefficients in [0, I)', async () => {
  const bound = 2n ** 130n * 3n * 6n * D;
  const coefficients = await runSteps({ threshold: 3 }, async (party) => {
    const d = await shareSecret(party, candidateOf(party));
    const pieces = [];
    meddle(party.channel, (tag, body, to) => {
      if (tag === 'dealing: shares') pieces[to] = bytesToBigint(body);
      return body;
    });
    return repeat(8, async () => {
      const { sharing } = await deal(party, N, d);
      expect(sharing.shareBound).toBe(2n * 3n * 3n ** 2n * bound);
      const square = (pieces[3] - 2n * pieces[2] + pieces[1]) / 2n;
      return [pieces[2] - pieces[1] - 3n * square, square];
    });
  });
  expect(flawInMasks(coefficients.flat(2), bound)).toBeUndefined();
});

describe('Cy is named, in a sentence with no secret in it,', () => {
  async function cheat(misbehave) {
    const results = await attemptSteps({}, async (party) => {
      if (party.channel.self === 3) misbehave(party);
      const { sharing, share } = await dealKnownKey(party);
      await trialDecryption(party, sharing, share);
    });
    return failures(results).slice(0, 2);
  }

  const rewriting =
    (target, change) =>
    ({ channel }) =>
      meddle(channel, (tag, body, to) => (tag === target ? change(body, to) : body));

  /** Cy promises and then sends these commitments. */
  const committing =
    (values) =>
    ({ channel, ceremony }) =>
      meddle(channel, (tag, body) => {
        if (tag === 'dealing: promise') return hash('dealing promise', ceremony, 3, values);
        return tag === 'dealing: commitments' ? packResidues([{ modulus: N * N, values }]) : body;
      });

  /** Cy's l-th commitment is wrong from the start, so it fits the promise. */
  const miscommitting = (l) => (party) => {
    const { engine } = party;
    party.engine = {
      ...engine,
      pow: async (batch) =>
        (await engine.pow(batch)).map((a, i) =>
          batch.length === 2 && i === l ? (a * (1n + N)) % (N * N) : a,
        ),
    };
  };

  test.each([
    [
      'a bad share for Ada alone',
      rewriting('dealing: shares', (body, to) => (to === 1 ? flipped(body) : body)),
      'does not match',
    ],
    [
      'a share out of bounds',
      rewriting('dealing: shares', (body) => body.map(() => 255)),
      'out of range',
    ],
    [
      'a false promise',
      rewriting('dealing: promise', (body) => flipped(body)),
      'than they had promised',
    ],
    [
      'a changed first commitment',
      rewriting('dealing: commitments', (body) => flipped(body, 9)),
      'than they had promised',
    ],
    [
      'a changed last commitment',
      rewriting('dealing: commitments', (body) => flipped(body)),
      'than they had promised',
    ],
    ['a wrong first commitment', miscommitting(0), 'does not match'],
    ['a wrong last commitment', miscommitting(1), 'does not match'],
    ['a commitment that is not a unit', committing([1n, P]), 'not a unit'],
    ['a polynomial of higher degree', committing([1n, 1n, 1n]), 'wrong length'],
    [
      'a false transcript hash',
      rewriting('compare', (body) => flipped(body)),
      'misreported the transcript',
    ],
    [
      "a trial decryption's forged value",
      rewriting('trial decryption', (body) => flipped(body, 9)),
      'fails its proof',
    ],
    [
      "a trial decryption's forged e",
      rewriting('trial decryption', (body) => flipped(body, 70)),
      'fails its proof',
    ],
    [
      "a trial decryption's forged z",
      rewriting('trial decryption', (body) => flipped(body)),
      'fails its proof',
    ],
  ])('for %s', async (_, misbehave, cause) => {
    for (const error of await cheat(misbehave)) {
      expect(error.message).toMatch(/^Cy \(holder 3\) [^.\d]+\.$/);
      expect([error.message, error.culprit]).toEqual([expect.stringContaining(cause), 3]);
    }
  });
});

test('a consistent dealing of the wrong secret is refused by all', async () => {
  const results = await attemptSteps({}, async (party) => {
    const d = await shareSecret(party, candidateOf(party));
    return deal(party, N, party.channel.self === 3 ? { ...d, share: d.share + 1n } : d);
  });
  for (const error of failures(results)) expect(error.message).toMatch(/do not make a working key/);
});
