import { expect, test } from 'vitest';
import { testEngine } from '../../testing/parties.ts';
import { groupModulus } from './group.ts';

test.each([
  [2048, 3072, '66c62e37'],
  [3072, 4096, '5e655f6a'],
  [4096, 6144, 'd0e40e65'],
])('a key of %i bits gets the safe prime of %i bits from RFC 7919', async (keyBits, bits, end) => {
  const p = groupModulus(keyBits);
  expect(p.toString(16)).toMatch(
    new RegExp(`^f{16}adf85458a2bb4a9a.{${bits / 4 - 56}}${end}f{16}$`),
  );
  const order = (p - 1n) / 2n;
  const powers = await (await testEngine()).pow([
    { base: 2n, exponent: order, modulus: p },
    { base: 3n, exponent: order - 1n, modulus: order },
  ]);
  expect(powers).toEqual([1n, 1n]);
});
