import { type Passes, WORD } from './ntt-passes.ts';

/** The high word of xy. The rounded product is within 2^11, so taking off the low word settles it. */
function high(x: number, y: number): number {
  return Math.round((x * y - (Math.imul(x, y) >>> 0)) / 2 ** 32);
}

/** Brings a number in [−p, p) into [0, p). */
function wrap(x: number, p: number): number {
  return x + ((x >> 31) & p);
}

/** xy/2^32 mod p, for y < p and `inverse` = p⁻¹ mod 2^32. */
export function montgomery(p: number, inverse: number, x: number, y: number): number {
  const q = Math.imul(Math.imul(x, y), inverse) >>> 0;
  return wrap(high(x, y) - high(q, p), p);
}

/** The same passes in JavaScript, for a browser that forbids WebAssembly. */
export function plainPasses(degree: number, memoryBytes: number): Passes {
  const words = new Uint32Array(memoryBytes / WORD);
  const half = degree / 2;
  const get = (row: number, i: number): number => words[row / WORD + i] as number;
  const put = (row: number, i: number, value: number): void => {
    words[row / WORD + i] = value;
  };
  return {
    memory: words,
    forward(p, inverse, from, to, table, mask) {
      for (let j = 0; j < half; j++) {
        const x = get(from, j);
        const y = montgomery(p, inverse, get(from, j + half), get(table, j & (mask >> 2)));
        put(to, 2 * j, wrap(x + y - p, p));
        put(to, 2 * j + 1, wrap(x - y, p));
      }
    },
    backward(p, inverse, from, to, table, mask) {
      for (let j = 0; j < half; j++) {
        const x = get(from, 2 * j);
        const y = get(from, 2 * j + 1);
        put(to, j, wrap(x + y - p, p));
        put(to, j + half, montgomery(p, inverse, wrap(x - y, p), get(table, j & (mask >> 2))));
      }
    },
    addScaled(p, inverse, total, x, k) {
      for (let i = 0; i < degree; i++) {
        put(total, i, wrap(get(total, i) + montgomery(p, inverse, get(x, i), k) - p, p));
      }
    },
    addProduct(p, inverse, total, x, y, k) {
      for (let i = 0; i < degree; i++) {
        const product = montgomery(p, inverse, get(x, i), get(y, i));
        put(total, i, wrap(get(total, i) + montgomery(p, inverse, product, k) - p, p));
      }
    },
  };
}
