import { checkPrimeSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { times } from '../codec/lists.ts';
import { flawInSieving } from '../keys/certificate.ts';
import { invert } from '../math/euclid.ts';
import { hashToUnit } from '../math/hash-to.ts';
import { modPow, product } from '../math/integers.ts';
import { crtModulus } from '../math/primes.ts';
import { mulOpen } from '../mpc/arithmetic.ts';
import { rigDraws } from '../testing/cheater.ts';
import { candidateOf, findPrime, N, P, partnerOf, Q } from '../testing/known-factors.ts';
import { flipped } from '../testing/meddling.ts';
import { plainGcd } from '../testing/pooling.ts';
import { expectStopped, SETTINGS, stage } from '../testing/staging.ts';
import { withoutTwosAndThrees } from './inversion.ts';
import { commitToPads } from './pads.ts';
import { commitToShares } from './share-tree.ts';
import { checkWinner } from './steps.ts';

/** A prime with which `p` makes a modulus that the sieve could have given. */
const partner = (p, wanted) =>
  findPrime('partner', 128, (q) => wanted(q) && !flawInSieving(3, p * q));

/** (k+1)(7k+1)(13k+1), a Carmichael number of 128 bits that is 11 modulo 12. */
function carmichael() {
  for (let k = 12n * 121_000_000_000n + 10n; ; k += 12n) {
    const factors = [k + 1n, 7n * k + 1n, 13n * k + 1n];
    if ((111n * k + 21n) % 91n === 0n && factors.every((f) => checkPrimeSync(f))) {
      return product(factors);
    }
  }
}

/** In place of a search, one candidate whose factors the cheater chooses, knowing the honest shares. */
const withFactors = (p, q) => async (party, isCheating) => {
  const own = candidateOf(party, ...GOOD);
  const shares = isCheating ? { p: own.p + p - GOOD[0], q: own.q + q - GOOD[1] } : own;
  const pads = await commitToPads(party);
  let openLeaf = null;
  const batch = { modulus: crtModulus(3, 2n ** 256n), x: [shares.p], y: [shares.q] };
  const [[n]] = await mulOpen(party, 'search', [batch], async (terms) => {
    openLeaf = await commitToShares(party, pads, { batch: 0, depth: 9 }, [shares], terms[0]);
    return party.channel.reduce('search: open', 'sum', terms);
  });
  const provedMultiplier = async () => party.multiplier;
  const winner = { ...shares, n, openLeaf: () => openLeaf(0, n), provedMultiplier };
  const checked = await checkWinner(party, pads, winner);
  await expect(winner.openLeaf()).rejects.toThrow('under one pad');
  return checked;
};

const GOOD = [P, Q];
const MS = [N, withoutTwosAndThrees(N - 1n)];
const SHARING_1009 = findPrime('p', 128, (p) => p % 12n === 11n && p % 1009n === 1n);
const SEVEN = findPrime('p', 128, (p) => p % 12n === 7n);
const FACTORS = {
  negative: GOOD.map((f) => -f),
  common: [SHARING_1009, partner(SHARING_1009, (q) => q % 12n === 11n && q % 1009n === 1n)],
  sevens: [SEVEN, partner(SEVEN, (q) => q % 12n === 7n && plainGcd(SEVEN - 1n, q - 1n) === 6n)],
  carmichael: [carmichael(), partnerOf(carmichael(), 128)],
  unsieved: [P, findPrime('q', 128, (q) => q % 12n === 11n && (P * q) % 7n === 1n)],
};

/** Adds k·m to w, and mends its powers to fit. */
const addMultiple = (i, k) => (cheater) =>
  cheater.onSeal('invert', (ours) => {
    const bases = times(7, (b) =>
      hashToUnit(N, ['nth root', 'wth root'][i], cheater.party.ceremony, b),
    );
    for (const [b, y] of bases.entries()) ours[0][7 * i + b] *= modPow(y, k, N);
    ours[2 + i][0] += k * MS[i];
  });

const claimResidue = (shift) => (cheater) =>
  cheater.onSeal('invert', (ours) => (ours[1][0] += shift));

describe.each(SETTINGS)('in %s', (setting) => {
  const steps = withFactors(...GOOD);

  describe.each([
    ['N', 0],
    ['W', 1],
  ])('a holder who inverts %s is stopped if it', (_, i) => {
    // A w that has wrapped round is nearly uniform below Ω, which here is far above the window.
    const WRAPPED = 'value-too-large';

    test.each([
      [
        'uses a huge β',
        ({ party }) => rigDraws(party, (value, bound) => (bound === MS[i] ? value << 150n : value)),
        WRAPPED,
      ],
      [
        'uses a β that ends in ¼',
        (cheater) => cheater.shiftInput('invert', i, 'y', (omega) => invert(4n, omega)),
        // Only for W is s a multiple of 4.
        [WRAPPED, 'bad-roots'][i],
      ],
      ['uses another s', (cheater) => cheater.shiftInput('invert', i, 'x', () => 1n), 'bad-roots'],
      [
        'uses another s at one prime only',
        (cheater) => cheater.shiftInput('invert', i, 'x', (omega) => omega / 1031n),
        WRAPPED,
      ],
      [
        'adds 1 to its term',
        (cheater) => cheater.onTerms('invert', (terms) => terms[i][0]++),
        'bad-roots',
      ],
      [
        'sends a last power of 0',
        (cheater) => cheater.onSeal('invert', ([powers]) => powers.fill(0n, 7 * i + 6, 7 * i + 7)),
        'bad-roots',
      ],
      ['takes w out of the window', addMultiple(i, 4n << 268n), 'value-too-large'],
      [
        'repairs its term after seeing the others',
        (cheater) =>
          cheater.onBroadcast('invert: unseal', (body) =>
            flipped(body, body.length - 1 - 70 * (1 - i)),
          ),
        'broken-seal',
      ],
      [
        'repairs a power after seeing the others',
        (cheater) => cheater.onBroadcast('invert: unseal', (body) => flipped(body, 50 + 224 * i)),
        'broken-seal',
      ],
    ])('%s', async (_, deviate, code) => {
      expectStopped(await stage(setting, deviate, { steps }), code, 'invert: unseal');
    });

    test('but not if w stays in the window, which is the same as another r', async () => {
      const { ends } = await stage(setting, addMultiple(i, 5n), { steps });
      expect(ends.map(({ value }) => value.n)).toEqual([N, N]);
    });
  });

  test.each([
    ['misstates its residue', GOOD, claimResidue(1n), 'bad-remainders', 'invert: unseal'],
    [
      'has a sieve prime divide N − 1',
      FACTORS.unsieved,
      () => {},
      'unfit-modulus',
      'decrypt product: respond',
    ],
    ['makes p and q negative', FACTORS.negative, claimResidue(20n), 'bad-roots', 'invert: unseal'],
    [
      'hides a common factor of p − 1 and q − 1',
      FACTORS.common,
      (cheater) => cheater.shiftInput('invert', 1, 'x', () => 1n),
      'bad-roots',
      'invert: unseal',
    ],
    ['makes p ≡ 1 (mod 3)', FACTORS.sevens, () => {}, 'bad-remainders', 'invert: unseal'],
    ['hides p ≡ 1 (mod 3)', FACTORS.sevens, claimResidue(8n), 'bad-certificate', 'certificate'],
    ['makes p a Carmichael number', FACTORS.carmichael, () => {}, 'bad-certificate', 'certificate'],
  ])('a holder is stopped who %s', async (_, factors, deviate, code, tag) => {
    expectStopped(await stage(setting, deviate, { steps: withFactors(...factors) }), code, tag);
  });

  test('a common factor that nobody hides only rejects the winner', async () => {
    const { ends } = await stage(setting, () => {}, { steps: withFactors(...FACTORS.common) });
    expect(ends).toEqual([{ value: undefined }, { value: undefined }]);
  });
});
