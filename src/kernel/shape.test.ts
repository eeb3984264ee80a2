import { expect, test } from 'vitest';
import { extmul } from './extmul.ts';
import { fma } from './fma.ts';
import { generate } from './generate.ts';
import {
  assertSound,
  HEADROOM_BITS,
  MAX_MODULUS_BITS,
  MIN_MODULUS_BITS,
  shapeFor,
} from './shape.ts';

test.each([fma, extmul])('$name has a sound shape for every length', (arithmetic) => {
  for (let bits = MIN_MODULUS_BITS; bits <= MAX_MODULUS_BITS; bits++) {
    for (const squared of [false, true]) {
      const shape = shapeFor(arithmetic, bits, squared);
      assertSound(shape);
      expect(shape.limbs * shape.limbBits - HEADROOM_BITS).toBeGreaterThanOrEqual(bits);
    }
  }
});

test('the usual sizes have the shapes that docs/dev/architecture.md lists', () => {
  const table = [1024, 2048, 3072, 4096, 8192].map((bits) =>
    [fma, extmul]
      .flatMap((arithmetic) => [false, true].map((squared) => shapeFor(arithmetic, bits, squared)))
      .map(({ limbs, limbBits, rows }) => `${limbs}×${limbBits}/${rows}`)
      .join(' '),
  );
  expect(table).toMatchInlineSnapshot(`
    [
      "21×49/3 21×49/3 40×28/5 36×29/4",
      "42×49/6 42×49/6 75×28/5 75×28/5",
      "63×49/3 63×49/3 110×28/5 110×28/5",
      "84×49/6 84×49/6 152×27/4 147×28/7",
      "168×49/6 168×49/6 304×27/4 304×27/4",
    ]
  `);
});

test('the generator refuses a shape whose columns or chains could overflow', () => {
  const shape = shapeFor(extmul, 2048, false);
  expect(() => generate({ ...shape, limbBits: 29 })).toThrow('would overflow a column');
  expect(() => generate({ ...shape, arithmetic: fma, limbBits: 49, rows: 15 })).toThrow(
    'No kernel',
  );
});
