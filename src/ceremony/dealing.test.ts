import { checkPrimeSync } from 'node:crypto';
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
import { invertPhi, withoutTwosAndThrees } from './inversion.ts';
import { trialDecryption } from './trial-decryption.ts';

/** For three parties. */
const D = 12n * 2n ** 128n * N * N;

const shareSecret = async (party, candidate) =>
  (await invertPhi({ ...party, terms: { ...party.terms, bits: 256 } }, candidate))?.secret;

async function repeat(count, step) {
  const results = [];
  while (results.length < count) results.push(await step());
  return results;
}

const inversions = await runSteps({ bits: 256 }, async (party) => {
  const products = watchProducts(party);
  const ds = await repeat(17, () => shareSecret(party, candidateOf(party)));
  return { ds, batches: products('invert') };
});

describe('inversion', () => {
  test('shares a d that is 0 modulo φ and θ modulo N, within the bound', () => {
    for (const shares of times(17, (i) => inversions.map(({ ds }) => ds[i]))) {
      if (!shares[0]) continue;
      const d = sum(shares.map(({ share }) => share));
      expect([d % ((P - 1n) * (Q - 1n)), d % N]).toEqual([0n, shares[0].theta]);
      expect(shares.filter(({ share }) => share >= D || share <= -D)).toEqual([]);
    }
    expect(inversions[0].ds.filter(Boolean).length).toBeGreaterThan(10);
  });

  test.each([
    ['N', N, 0],
    ['W', withoutTwosAndThrees(N - 1n), 1],
  ])(
    'of %s hides φ behind a β of full length, and the quotient behind an r of κ + 140 bits',
    (_, m, i) => {
      const batches = inversions.flatMap((own) => own.batches.filter((_, b) => b % 2 === i));
      expect(
        flawInMasks(
          batches.map(({ y }) => y[0]),
          m,
        ),
      ).toBeUndefined();
      expect(
        flawInMasks(
          batches.map(({ z }) => z[0] / m),
          2n ** 268n,
        ),
      ).toBeUndefined();
      expect(batches[0].modulus).toBeGreaterThan(4n * m * 2n ** 268n);
    },
  );

  test('rejects a modulus with p dividing q − 1', async () => {
    const p = findPrime('p', 64, (x) => x % 12n === 11n);
    let q = 2n * p * (2n ** 62n + 1n) + 1n;
    while (q % 12n !== 11n || !checkPrimeSync(q)) q += 2n * p;
    const shares = await runSteps({}, (party) => shareSecret(party, candidateOf(party, p, q)));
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
