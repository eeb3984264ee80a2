import { describe, expect, test, vi } from 'vitest';
import { hash } from '../codec/hash.ts';
import { mod } from '../math/integers.ts';
import { Rng } from '../math/rng.ts';
import { createTransforms } from './ntt.ts';

const PRIMES = [2147352577, 65537];

/** Coefficient k of x·y modulo X^δ + 1. */
function schoolbook(x, y, k, p) {
  let total = 0n;
  for (let i = 0; i < x.length; i++) {
    total += BigInt(x[i]) * (i <= k ? BigInt(y[k - i]) : -BigInt(y[k - i + x.length]));
  }
  return Number(mod(total, BigInt(p)));
}

function multiply(transform, x, y) {
  const [a, b, product] = [x.slice(), y.slice(), new Uint32Array(x.length)];
  transform.forward(a);
  transform.forward(b);
  transform.addProduct(product, a, b);
  transform.inverse(product);
  return product;
}

const randomRow = (rng, degree, p) => Uint32Array.from(rng.manyBelow(BigInt(p), degree), Number);

describe.each(['simd', 'plain'])('the %s transform', (kernel) => {
  test.each([8, 16, 128])('multiplies as the schoolbook does at degree %i', async (degree) => {
    const rng = new Rng(hash('ntt test', degree));
    const made = await createTransforms(degree, PRIMES, kernel);
    expect(made.kernel).toBe(kernel);
    for (const transform of made.each) {
      const p = transform.prime;
      const largest = new Uint32Array(degree).fill(p - 1);
      const rows = [randomRow(rng, degree, p), largest, new Uint32Array(degree)];
      for (const x of rows) {
        for (const y of [randomRow(rng, degree, p), largest]) {
          expect(multiply(transform, x, y)).toEqual(x.map((_, k) => schoolbook(x, y, k, p)));
        }
      }
    }
  });

  test('multiplies as the schoolbook does at degree 32,768', async () => {
    const rng = new Rng(hash('ntt test'));
    const [transform] = (await createTransforms(32768, PRIMES.slice(0, 1), kernel)).each;
    const [x, y] = [0, 1].map(() => randomRow(rng, 32768, transform.prime));
    const product = multiply(transform, x, y);
    for (const k of [0, 1, 16383, 16384, 32767, ...randomRow(rng, 5, 32768)]) {
      expect(product[k]).toBe(schoolbook(x, y, k, transform.prime));
    }
  });

  test('scales words of any size by constants of any size', async () => {
    for (const transform of (await createTransforms(8, PRIMES, kernel)).each) {
      const p = transform.prime;
      const x = Uint32Array.of(0, 1, p - 1, p, p + 1, 2 ** 31, 2 ** 32 - 2, 2 ** 32 - 1);
      for (const k of [0n, 1n, -1n, 3n ** 200n]) {
        const total = new Uint32Array(8).fill(p - 1);
        transform.addScaled(total, [[k, x]]);
        expect(total).toEqual(x.map((word) => Number(mod(k * BigInt(word) - 1n, BigInt(p)))));
      }
    }
  });
});

test('without WebAssembly, the plain transform gives the same slots', async () => {
  const simd = await createTransforms(64, PRIMES);
  const refusing = vi.spyOn(WebAssembly, 'instantiate').mockRejectedValue(new Error('forbidden'));
  const plain = await createTransforms(64, PRIMES);
  refusing.mockRestore();
  expect([simd.kernel, plain.kernel]).toEqual(['simd', 'plain']);
  const row = randomRow(new Rng(hash('ntt test')), 64, PRIMES[0]);
  const copy = row.slice();
  simd.each[0].forward(row);
  plain.each[0].forward(copy);
  expect(copy).toEqual(row);
});

test('a prime with no root of the right order is refused', async () => {
  await expect(createTransforms(8, [19])).rejects.toThrow('does not suit');
});
