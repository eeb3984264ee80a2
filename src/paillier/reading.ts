import { KeymootError } from '../codec/error.ts';
import { at } from '../codec/lists.ts';
import { abs } from '../math/integers.ts';
import { formatDecimal, parseDecimal, tenTo } from './decimal.ts';
import { type Encoding, maxValue, ORDINARY_BOUND, signedValue } from './numbers.ts';
import { unpack } from './packing.ts';
import type { PublicKey } from './public-key.ts';
import { DEFAULT_PLACES } from './scale.ts';

/** Decrypted numbers, as plain decimals. */
export interface Reading {
  /** Exact, except that a fraction made only of python-paillier's floats is shown as a float. */
  readonly values: readonly string[];
  readonly exact: readonly string[];
  /** What whoever reads the values should be told. */
  readonly notes: readonly string[];
}

export interface ReadOptions {
  /** Accepts a whole number from another tool that is as large as those that a wrong key gives. */
  readonly allowHuge?: boolean;
}

/** As money is written. */
const FEWEST_FRACTION_PLACES = 2;

const IMPORTED_NOTE =
  'A ciphertext from another tool has no size bound, so an overflow could have gone unnoticed.';
const HUGE_NOTE = 'A result this large is just what a wrong key or a damaged ciphertext gives.';

/** Turns decrypted residues into numbers. An overflow is refused, and so is what a wrong key gives. */
export function readResidues(
  key: PublicKey,
  encodings: readonly Encoding[],
  residues: readonly bigint[],
  { allowHuge }: ReadOptions = {},
): Reading {
  const values: string[] = [];
  const exact: string[] = [];
  const notes = new Set<string>();
  for (const [i, encoding] of encodings.entries()) {
    if (encoding.origin) notes.add(IMPORTED_NOTE);
    for (const mantissa of mantissasOf(key, encoding, at(residues, i))) {
      const text = exactly(mantissa, encoding);
      const shown = encoding.origin === 'floats' ? asFloat(text) : text;
      if (encoding.origin && looksRandom(key, mantissa)) {
        // python-paillier's largest numbers are as unlikely by chance as small ones.
        const isAtTheEdge = !looksRandom(key, maxValue(key) - abs(mantissa));
        if (!allowHuge && !isAtTheEdge) throw probablyAnotherKey();
        notes.add(HUGE_NOTE);
      }
      exact.push(text);
      values.push(shown);
    }
  }
  return { values, exact, notes: [...notes] };
}

function mantissasOf(key: PublicKey, encoding: Encoding, residue: bigint): bigint[] {
  const { bound, origin, packing } = encoding;
  if (packing) return unpack(signedValue(key, residue, key.n), packing, bound);
  if (!origin) return [signedValue(key, residue, bound)];
  const mantissa = signedValue(key, residue, key.n);
  // The middle third catches every overflow of two whole numbers. More can jump it and land
  // anywhere, as a wrong key does. Only a whole number can be that large on purpose.
  const couldBeMeant = origin === 'imported' && bound <= 2n * ORDINARY_BOUND;
  const strayed = !couldBeMeant && abs(mantissa) > bound && looksRandom(key, mantissa);
  if (strayed || abs(mantissa) > maxValue(key)) {
    throw new KeymootError(
      'The result has overflowed, or its ciphertext is damaged or was made with another key.',
    );
  }
  return [mantissa];
}

function probablyAnotherKey(): KeymootError {
  return new KeymootError(
    'The ciphertext was almost surely made with another key, or is damaged: its number is nearly as large as this key (if that is meant, pass --allow-huge, or allowHuge in the library).',
  );
}

/** True of all but one random residue in 2^63. */
function looksRandom({ n }: PublicKey, mantissa: bigint): boolean {
  return abs(mantissa) > n >> 64n;
}

function exactly(mantissa: bigint, { places = 0, exponent = 0 }: Encoding): string {
  const decimal =
    exponent >= 0
      ? { mantissa: mantissa << BigInt(4 * exponent), places }
      : // 1/16 is 625/10⁴.
        { mantissa: mantissa * 625n ** BigInt(-exponent), places: places - 4 * exponent };
  if (places < DEFAULT_PLACES) return formatDecimal(decimal, places);
  // So many places are there to hide how a number was written, and nobody wants their zeros.
  const isWhole = decimal.mantissa % tenTo(decimal.places) === 0n;
  return formatDecimal(decimal, isWhole ? 0 : FEWEST_FRACTION_PLACES);
}

/** The shortest plain decimal that gives the same double, if it is a fraction and has one. */
function asFloat(text: string): string {
  const double = Number(text);
  if (!text.includes('.') || double === 0 || !Number.isFinite(double)) return text;
  const [digits = '', power = ''] = double.toExponential().split('e');
  const { mantissa, places } = parseDecimal(digits);
  const shift = places - Number(power);
  return formatDecimal({
    mantissa: mantissa * tenTo(Math.max(0, -shift)),
    places: Math.max(0, shift),
  });
}
