import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDecimal, mantissaAt, onOneScale, parseDecimal, toDecimal } from './decimal.ts';

test.each([
  [' 42 ', 42n, 0],
  ['+7', 7n, 0],
  ['-0', 0n, 0],
  ['\u221280.10', -8010n, 2],
  ['-.5', -5n, 1],
  ['007.000', 7000n, 3],
  ['9007199254740993.1', 90071992547409931n, 1],
])('%s is read exactly', (typed, mantissa, places) => {
  expect(parseDecimal(typed)).toEqual({ mantissa, places });
});

test.each([
  [['1,234', '1,5', '-0,25'], /thousands or decimals/],
  [['1,234.5', '1.234,5', '1 000', '1\u00a0000', "1'000", '1_000', '1.2.3', '5.'], /separators/],
  [['1e3', '1.23457E+11'], /exponent/],
  [['', '.', '-', '0x10', '--1', '٣', 'NaN', 'Infinity', '$5', '5%', '(5)'], /not a number/],
  [['9'.repeat(5001)], /too long/],
  [[`0.${'1'.repeat(1001)}`], /decimal places/],
])('what could be misread is refused: %#', (texts, cause) => {
  for (const text of texts) expect(() => parseDecimal(text), text).toThrow(cause);
});

test('what is written is read back', () => {
  const decimal = fc.record({ mantissa: fc.bigInt(), places: fc.nat(90) });
  const property = fc.property(decimal, (given) => {
    expect(parseDecimal(formatDecimal(given))).toEqual({ ...given });
  });
  fc.assert(property, { seed: 1 });
});

test('a float is refused, and nothing is rounded to fit a scale', () => {
  for (const float of [0.1, 2 ** 53, Number.NaN, null])
    expect(() => toDecimal(float)).toThrow('not exact');
  expect(onOneScale([3, '0.5', -2n])).toEqual({ mantissas: [30n, 5n, -20n], places: 1 });
  expect(mantissaAt(toDecimal('1.500'), 1)).toBe(15n);
  expect(() => mantissaAt(toDecimal('1.51'), 1)).toThrow('never rounded');
});
