import { KeymootError } from '../codec/error.ts';
import { abs } from '../math/integers.ts';

/** Exactly mantissa / 10^places. */
export interface Decimal {
  readonly mantissa: bigint;
  readonly places: number;
}

/** A number in the clear. A fraction is a string such as "-80.10", since a float is not exact. */
export type Plain = bigint | string | number;

export const MAX_PLACES = 1000;

/** Longer than any number that a key can hold, and short enough to parse at once. */
const MAX_TYPED_LENGTH = 5000;

export function tenTo(places: number): bigint {
  return 10n ** BigInt(places);
}

/** Reads a number as someone typed it. It never rounds, and never guesses what a comma means. */
export function parseDecimal(typed: string): Decimal {
  const text = typed.trim().replace(/^\u2212/, '-');
  if (text.length > MAX_TYPED_LENGTH) throw new KeymootError('The number is too long for any key.');
  const parts = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d+))?$/.exec(text);
  if (!parts) throw new KeymootError(whyNoNumber(text));
  const [, sign, whole, fraction = ''] = parts;
  checkPlaces(fraction.length);
  return { mantissa: BigInt(`${sign}${whole}${fraction}`), places: fraction.length };
}

/** Never quotes the text, which is private. */
function whyNoNumber(text: string): string {
  if (/^[+-]?\d+,\d+$/.test(text)) {
    return 'A comma could mark thousands or decimals, so leave it out or write a point: 1234 or 1.234.';
  }
  if (/^[+-]?\d[\d.,'’_\s]+$/.test(text)) {
    return 'Write the number without separators, and with at most one decimal point: 1234567.89.';
  }
  if (/^[+-]?[\d.]+e[+-]?\d+$/i.test(text)) {
    return 'A number with an exponent may have been rounded, so write out all of its digits.';
  }
  return 'That is not a number: write digits, such as 42, -7 or 19.99.';
}

export function checkPlaces(places: number): void {
  if (Number.isInteger(places) && places >= 0 && places <= MAX_PLACES) return;
  throw new KeymootError(`A number has from 0 to ${MAX_PLACES} decimal places.`);
}

export function toDecimal(plain: Plain): Decimal {
  if (typeof plain === 'string') return parseDecimal(plain);
  if (typeof plain === 'bigint' || Number.isSafeInteger(plain)) {
    return { mantissa: BigInt(plain), places: 0 };
  }
  throw new KeymootError(
    'A float is not exact, so give a whole number as a BigInt and a fraction as a string.',
  );
}

/** The mantissas of public numbers, at the most decimal places that any has. */
export function onOneScale(plains: readonly Plain[]): { mantissas: bigint[]; places: number } {
  const decimals = plains.map(toDecimal);
  const places = decimals.reduce((most, decimal) => Math.max(most, decimal.places), 0);
  return { mantissas: decimals.map((decimal) => mantissaAt(decimal, places)), places };
}

export function mantissaAt({ mantissa, places }: Decimal, wanted: number): bigint {
  const scaled = mantissa * tenTo(wanted);
  if (scaled % tenTo(places) !== 0n) {
    throw new KeymootError(
      `The number needs more than ${wanted} decimal places, and is never rounded.`,
    );
  }
  return scaled / tenTo(places);
}

/** In plain digits. Zeros at the end are dropped down to `fewestPlaces`. */
export function formatDecimal({ mantissa, places }: Decimal, fewestPlaces = places): string {
  const digits = abs(mantissa)
    .toString()
    .padStart(places + 1, '0');
  const point = digits.length - places;
  let end = digits.length;
  while (end > point + fewestPlaces && digits[end - 1] === '0') end--;
  const fraction = end > point ? `.${digits.slice(point, end)}` : '';
  return `${mantissa < 0n ? '-' : ''}${digits.slice(0, point)}${fraction}`;
}
