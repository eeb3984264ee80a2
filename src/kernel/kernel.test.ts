import { beforeAll, describe, expect, test } from 'vitest';
import { times } from '../codec/lists.ts';
import type { Engine, Power } from '../math/engine.ts';
import { invert } from '../math/euclid.ts';
import { mod, modPow, sum, twoTo } from '../math/integers.ts';
import { Rng, SEED_BYTES } from '../math/rng.ts';
import { extmul } from './extmul.ts';
import { fma } from './fma.ts';
import { createEngine } from './index.ts';
import { enableRelaxedSimd } from './node.ts';
import {
  HEADROOM_BITS,
  type KernelShape,
  MAX_MODULUS_BITS,
  MIN_MODULUS_BITS,
  shapeFor,
} from './shape.ts';

/** The longest modulus that a shape can take. */
const capacity = ({ limbs, limbBits }: KernelShape) => limbs * limbBits - HEADROOM_BITS;

enableRelaxedSimd();

const SIZES = [MIN_MODULUS_BITS, 512, 1024, 1536, 2048, 2051, 3072, 4096, MAX_MODULUS_BITS];

function fullModulus({ modulus, squared }: Pick<Power, 'modulus' | 'squared'>): bigint {
  return squared ? modulus * modulus : modulus;
}

/** Random numbers that depend on the label alone, so a test fails the same way on its own. */
function numbers(label: string) {
  const rng = new Rng(new Uint8Array(SEED_BYTES)).fork(label);
  const ofLength = (bits: number): bigint => rng.below(twoTo(bits)) | twoTo(bits - 1);
  return { ofLength, odd: (bits: number): bigint => ofLength(bits) | 1n };
}

/** Numbers of `count` limbs, each as far from zero as a limb can be, in three patterns of signs. */
function extremes({ limbBits }: KernelShape, count: number): bigint[] {
  const [lowest, highest] = [-twoTo(limbBits - 1), twoTo(limbBits - 1) - 1n];
  const patterns = [[lowest], [highest], [highest, lowest]];
  return patterns.map((pattern) =>
    sum(times(count, (i) => (pattern[i % pattern.length] as bigint) << BigInt(i * limbBits))),
  );
}

describe.each([fma, extmul])('the $name kernel', (arithmetic) => {
  let engine: Engine;

  beforeAll(async () => {
    engine = await createEngine({ kernel: arithmetic.name });
    expect(engine.kernel).toBe(arithmetic.name);
  });

  async function expectAgreement(batch: readonly Power[]): Promise<void> {
    const expected = batch.map((power) => modPow(power.base, power.exponent, fullModulus(power)));
    expect(await engine.pow(batch)).toEqual(expected);
  }

  describe.each([false, true])('with squared = %s', (squared) => {
    test.each(SIZES)('agrees with BigInt on random operands of %i bits', async (bits) => {
      const { ofLength, odd } = numbers(`random ${bits}`);
      const shared = odd(bits);
      await expectAgreement(
        [1, 2, 5, 17, 64, 128, 301].map((exponentBits, i) => ({
          base: ofLength(2 * bits + 9),
          exponent: ofLength(exponentBits),
          modulus: i < 3 ? odd(bits) : shared,
          squared,
        })),
      );
    });

    test.each(SIZES)('agrees on edge operands of %i bits', async (bits) => {
      for (const modulus of [twoTo(bits) - 1n, twoTo(bits - 1) + 1n]) {
        const m = fullModulus({ modulus, squared });
        const bases = [0n, 1n, 2n, 3n, modulus - 1n, modulus, m - 1n, m, m + 1n];
        for (const exponent of [0n, 1n, 2n, 255n]) {
          await expectAgreement(bases.map((base) => ({ base, exponent, modulus, squared })));
        }
      }
    });

    test.each(SIZES)('agrees on extreme limbs in the shape for %i bits', async (bits) => {
      const shape = shapeFor(arithmetic, bits, squared);
      const { limbs, rows, limbBits } = shape;
      const length = Math.min(capacity(shape), MAX_MODULUS_BITS);
      expect(shapeFor(arithmetic, length, squared)).toEqual(shape);
      const free = Math.floor((length - 3) / limbBits);
      const block = twoTo(rows * limbBits);
      const moduli = [
        twoTo(length) - 1n,
        // The kernel multiplies by −N, and by β⁻ᵏ mod N, which is c when N = c·βᵏ − 1.
        ...extremes(shape, free).map((low) => (3n * twoTo(length - 2) - low) | 1n),
        ...extremes(shape, free - rows).map((c) => 3n * twoTo(length - 2) + c * block - 1n),
      ];
      const digits = extremes(shape, free).map((low) => twoTo(length - 2) + low);
      await expectAgreement(
        moduli.flatMap((modulus) => {
          // These bases have the extreme limbs once they are in Montgomery form.
          const m = fullModulus({ modulus, squared });
          const inverse = invert(twoTo(limbs * limbBits), m);
          const bases = digits.map((digit) => mod((digit + digit * modulus) * inverse, m));
          return [...bases, 2n].map((base) => ({ base, exponent: 0xfffn, modulus, squared }));
        }),
      );
    });

    test('agrees at both ends of every shape up to 2,200 bits', async () => {
      const { ofLength, odd } = numbers('every shape');
      for (let bits = MIN_MODULUS_BITS; bits < 2200; ) {
        const longest = capacity(shapeFor(arithmetic, bits, squared));
        await expectAgreement(
          [odd(bits), odd(longest)].flatMap((modulus) =>
            [2n, ofLength(bits)].map((base) => ({ base, exponent: odd(40), modulus, squared })),
          ),
        );
        bits = longest + 1;
      }
    });

    test('takes an exponent of 30,000 bits beside one of none', async () => {
      const { ofLength, odd } = numbers('unequal lanes');
      await expectAgreement([
        { base: ofLength(500), exponent: 0n, modulus: odd(512), squared },
        { base: ofLength(500), exponent: ofLength(30_000), modulus: odd(512), squared },
      ]);
    });

    test('gives zero when a base shares every prime with the modulus', async () => {
      const power = { base: 3n ** 7n, exponent: 1000n, modulus: 3n ** 1292n, squared };
      expect(await engine.pow([power])).toEqual([0n]);
    });
  });

  test('raises ½ beside ½, 2 and any other base', async () => {
    const { ofLength, odd } = numbers('half');
    const modulus = odd(2048);
    const half = (modulus + 1n) / 2n;
    for (const other of [half, 2n, half - 1n]) {
      for (const exponent of [0n, 1n, 2n ** 300n, 2n ** 300n - 1n, ofLength(300)]) {
        const pair = [
          { base: half, exponent, modulus },
          { base: other, exponent: ofLength(200), modulus },
        ];
        await expectAgreement(pair);
      }
    }
  });

  test('screens a batch of base 2 with interleaved exponent lengths', async () => {
    const { ofLength, odd } = numbers('screen');
    await expectAgreement(
      times(15, (i) => ({ base: 2n, exponent: ofLength(i % 3 ? 1025 : 2048), modulus: odd(2048) })),
    );
  });

  test('keeps the order of a mixed batch, with moduli that it leaves to BigInt', async () => {
    const { ofLength, odd } = numbers('mixed');
    const tiny = [2n, 3n, odd(MIN_MODULUS_BITS - 1)];
    const moduli = [odd(2048), odd(2048) + 1n, ...tiny, odd(MAX_MODULUS_BITS + 1), odd(1024)];
    await expectAgreement(
      times(5 * moduli.length, (i) => ({
        base: i % 3 ? ofLength(3000) : 2n,
        exponent: ofLength(1 + ((i * 37) % 90)),
        modulus: moduli[i % moduli.length] as bigint,
        squared: i % 2 === 0,
      })),
    );
    await expectAgreement([]);
  });

  test('serves batches that overlap in time', async () => {
    const { ofLength, odd } = numbers('overlap');
    const power = (): Power => ({ base: ofLength(5000), exponent: odd(20), modulus: odd(5000) });
    await Promise.all(times(3, () => expectAgreement(times(3, power))));
  });

  test('refuses a negative exponent', async () => {
    const power = { base: 3n, exponent: -1n, modulus: twoTo(1024) - 1n };
    await expect(engine.pow([power])).rejects.toThrow(RangeError);
  });
});
