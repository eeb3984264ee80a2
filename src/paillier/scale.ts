// What a ciphertext shows of a private number: its decimal places, and a bound on its size. Both
// come from settings, and never from the number.
import { isRefusal, KeymootError } from '../codec/error.ts';
import { abs } from '../math/integers.ts';
import { checkPlaces, mantissaAt, type Plain, toDecimal } from './decimal.ts';
import { capped, maxValue } from './numbers.ts';
import type { PublicKey } from './public-key.ts';

/** More than any currency has, and it leaves an ordinary value 59 digits before the point. */
export const DEFAULT_PLACES = 18;

export interface ScaleSettings {
  /** The public count of decimal places. By default that of `limit`, or else 18 for strings. */
  readonly places?: number;
  /** A public limit on the size of each number. */
  readonly limit?: Plain;
}

export interface Scaled {
  readonly mantissas: bigint[];
  readonly places: number;
  readonly bound: bigint;
}

/** Refuses a number that does not fit. With no limit, `ordinary` bounds the mantissas. */
export function atScale(
  key: PublicKey,
  plains: readonly Plain[],
  settings: ScaleSettings,
  ordinary: bigint,
): Scaled {
  const stated = settings.limit;
  const limit = stated === undefined ? undefined : naming('The limit', () => toDecimal(stated));
  const places = settings.places ?? limit?.places ?? defaultPlaces(plains);
  checkPlaces(places);
  const max = maxValue(key);
  const bound = limit ? naming('The limit', () => mantissaAt(limit, places)) : ordinary;
  const mantissaOf = (plain: Plain): bigint => {
    const mantissa = mantissaAt(toDecimal(plain), places);
    if (abs(mantissa) > max) {
      const digits = max.toString().length - 1;
      throw new KeymootError(
        `The number is too large for this key, which holds ${digits} digits, decimal places included.`,
      );
    }
    if (abs(mantissa) <= bound) return mantissa;
    throw new KeymootError(
      limit
        ? 'The number is past the stated limit.'
        : 'The number is so large that it needs a stated limit on its size, which will be public.',
    );
  };
  // A refusal gives the number's place, since the number itself is private.
  const mantissas = plains.map((plain, i) =>
    plains.length > 1 ? naming(`Number ${i + 1}`, () => mantissaOf(plain)) : mantissaOf(plain),
  );
  return { mantissas, places, bound: capped(bound, max) };
}

/** A BigInt or an integer can never be a fraction, so its type gives nothing away. */
function defaultPlaces(plains: readonly Plain[]): number {
  return plains.some((plain) => typeof plain === 'string') ? DEFAULT_PLACES : 0;
}

function naming<T>(name: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw isRefusal(error) ? new KeymootError(`${name}: ${error.message}`) : error;
  }
}
