import { expect, test } from 'vitest';
import { times } from '../codec/lists.ts';
import { MAX_NAME_LENGTH } from '../identity/roster.ts';
import { secretLimit } from '../keys/bounds.ts';
import { searchShape } from '../keys/search-shape.ts';
import { MAX_PARTIES } from '../keys/terms.ts';
import { factorial } from '../math/integers.ts';
import { mulInt, mulIntBound, mulOpen } from '../mpc/arithmetic.ts';
import { smallFactors } from '../mpc/small-factors.ts';
import { dealingBounds } from '../sharing/bounds.ts';
import { seeded } from '../testing/known-factors.ts';
import { sample } from '../testing/samples.ts';
import { parse } from './load.ts';
import { shareFile } from './save.ts';

// The most holders, all of them needed, at the largest size.

const N = 2n ** 4096n - 1n;

test('a share with every field at its largest is written and read back', async () => {
  const { value: small } = await parse(sample('share-1.secret.json'), ['key-share']);
  const secretBound = mulIntBound(MAX_PARTIES, secretLimit(MAX_PARTIES, N));
  const shareBound =
    BigInt(MAX_PARTIES) * dealingBounds(MAX_PARTIES, MAX_PARTIES, secretBound).piece;
  const everyone = (value) => times(MAX_PARTIES, () => value);
  const { squareRoots, nthRoots } = small.key.certificate;
  const key = {
    ...small.key,
    n: N,
    parties: MAX_PARTIES,
    threshold: MAX_PARTIES,
    roster: everyone({ ...small.key.roster[0], name: '語'.repeat(MAX_NAME_LENGTH) }),
    signatures: everyone(small.key.signatures[0]),
    commitments: everyone(N * N - 1n),
    certificate: { squareRoots: squareRoots.map(() => N), nthRoots: nthRoots.map(() => N) },
    scale: factorial(MAX_PARTIES),
    gamma: 2n * factorial(MAX_PARTIES),
    shareBound,
  };
  const share = { ...small, key, index: MAX_PARTIES, secret: -shareBound };
  expect((await parse(shareFile(share), ['key-share'])).value).toEqual(share);
});

test('every modulus that the ceremony multiplies in is made of small primes', async () => {
  const asked = [searchShape(MAX_PARTIES, 4096).openingModulus];
  const multiplier = {
    supports: (modulus) => smallFactors(modulus) !== undefined,
    mulOpen: async (_, batches) => batches.map(({ modulus }) => [BigInt(asked.push(modulus))]),
  };
  const party = { multiplier, channel: { self: 1, parties: MAX_PARTIES }, rng: seeded('largest') };
  await mulOpen(party, 'test', [{ modulus: N, x: [1n], y: [1n] }]);
  await mulInt(party, 'test', 1n, 1n, secretLimit(MAX_PARTIES, N));
  expect(asked.map(multiplier.supports)).toEqual([true, true, true]);
});
