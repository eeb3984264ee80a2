import { expect, test } from 'vitest';
import { modPow, twoTo } from '../math/integers.ts';
import { seeded } from '../testing/known-factors.ts';
import { createEngine } from './index.ts';
import { enableRelaxedSimd } from './node.ts';

enableRelaxedSimd();

test.each(['fma', 'extmul'])('fixed bases agree with BigInt on %s', async (kernel) => {
  const engine = await createEngine({ kernel });
  const rng = seeded(kernel);
  const powersOf = (modulus, squared, fixedBase, count) => {
    const base = rng.below(modulus ** 2n);
    const edges = [0n, 1n, twoTo(fixedBase) - 1n, twoTo(fixedBase - 1), twoTo(fixedBase + 60)];
    const exponents = [...edges, ...rng.manyBelow(twoTo(fixedBase), count)];
    return exponents.map((exponent) => ({ base, exponent, modulus, squared, fixedBase }));
  };
  const odd = (bits) => rng.below(twoTo(bits)) | twoTo(bits - 1) | 1n;
  const n = odd(256);
  const [first, second] = [powersOf(n, true, 257, 131), powersOf(n, true, 257, 2)];
  for (const batch of [
    first,
    second,
    second.map((power) => ({ ...power, modulus: n + 2n })),
    second.map((power) => ({ ...power, fixedBase: 400 })),
    [...second, ...first.slice(0, 7), { base: 3n, exponent: 5n, modulus: n, squared: true }],
    powersOf(n, false, 5, 2),
    powersOf(odd(2048), true, 1152, 1),
  ]) {
    const expected = batch.map(({ base, exponent, modulus, squared }) =>
      modPow(base, exponent, squared ? modulus ** 2n : modulus),
    );
    expect(await engine.pow(batch)).toEqual(expected);
  }
});
