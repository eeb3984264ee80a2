import { KeymootError } from '../codec/error.ts';
import { at } from '../codec/lists.ts';
import { type Engine, powers } from '../math/engine.ts';
import { abs, mod, productMod, sum } from '../math/integers.ts';
import type { Ciphertext } from './ciphertext.ts';
import { checkPlaces, type Decimal, tenTo } from './decimal.ts';
import { freshMasks, type Masks, masked } from './masks.ts';
import { capped, type Encoding, overflow, plaintextLimit } from './numbers.ts';
import { keyId, type PublicKey } from './public-key.ts';
import { modSquare } from './sharing.ts';

/** A plain factor, and the public limit on its mantissa's size that hides it. */
export interface Weight extends Decimal {
  readonly bound: bigint;
}

export const PLUS: Weight = { mantissa: 1n, places: 0, bound: 1n };
export const MINUS: Weight = { mantissa: -1n, places: 0, bound: 1n };

export interface Term {
  readonly ciphertext: Ciphertext;
  readonly weight: Weight;
}

export interface OperationOptions {
  /** Where the result's fresh randomness comes from, such as a pool. */
  readonly masks?: Masks;
}

/** (1+N)^m mod N²: a ciphertext that hides nothing yet. */
export function unmasked({ n }: PublicKey, m: bigint): bigint {
  return 1n + mod(m, n) * n;
}

/**
 * Σ weight·ciphertext for each row of checked ciphertexts, re-randomised. Every operation is one of
 * these, so this is the one place that aligns scales and tracks bounds.
 */
export async function weightedSums(
  engine: Engine,
  key: PublicKey,
  rows: readonly (readonly Term[])[],
  { masks = freshMasks(engine, key) }: OperationOptions = {},
): Promise<Ciphertext[]> {
  if (!masks.uniform) {
    throw new KeymootError('Fixed-base randomness is for encrypting, and cannot hide a result.');
  }
  const plans = rows.map((row) => plan(key, row));
  const wanted = plans.flatMap(({ factors }) => factors.filter(({ exponent }) => exponent !== 1n));
  const raised = await powers(
    engine,
    wanted.map(({ base, exponent }) => modSquare(key, base, exponent)),
  );
  let next = 0;
  const sums = plans.map(({ factors }) =>
    productMod(
      factors.map(({ base, exponent }) => (exponent === 1n ? base : at(raised, next++))),
      key.n * key.n,
    ),
  );
  const id = keyId(key);
  const values = await masked(key, masks, sums);
  return plans.map(({ encoding }, i) => ({ ...encoding, keyId: id, value: at(values, i) }));
}

interface Plan {
  readonly encoding: Encoding;
  readonly factors: readonly { readonly base: bigint; readonly exponent: bigint }[];
}

function plan(key: PublicKey, terms: readonly Term[]): Plan {
  const { packing } = at(terms, 0).ciphertext;
  const isAlike = ({ ciphertext }: Term): boolean =>
    ciphertext.packing?.slots === packing?.slots && ciphertext.packing?.bits === packing?.bits;
  if (!terms.every(isAlike)) {
    throw new KeymootError(
      'Packed numbers add only to numbers packed with the same limit and room.',
    );
  }
  const placesOf = ({ ciphertext, weight }: Term): number =>
    (ciphertext.places ?? 0) + weight.places;
  const exponentOf = ({ ciphertext }: Term): number => ciphertext.exponent ?? 0;
  const places = terms.map(placesOf).reduce((a, b) => Math.max(a, b));
  const exponent = terms.map(exponentOf).reduce((a, b) => Math.min(a, b));
  checkPlaces(places);

  const scaled = terms.map((term) => {
    const scale = tenTo(places - placesOf(term)) << BigInt(4 * (exponentOf(term) - exponent));
    const { value, bound } = term.ciphertext;
    const factor = scale * term.weight.mantissa;
    const stated = bound * scale * term.weight.bound;
    return { base: value, exponent: factor, needed: bound * abs(factor), stated };
  });
  const room = plaintextLimit(key, packing);
  if (sum(scaled.map(({ needed }) => needed)) > room) throw overflow(packing);
  // The bound that is needed would give the weights away.
  const bound = capped(sum(scaled.map(({ stated }) => stated)), room);
  return {
    encoding: { bound, places, exponent, origin: originOf(terms), packing },
    factors: scaled,
  };
}

function originOf(terms: readonly Term[]): Encoding['origin'] {
  const isFloat = ({ ciphertext, weight }: Term): boolean =>
    ciphertext.origin === 'floats' && (weight === PLUS || weight === MINUS);
  if (terms.every(isFloat)) return 'floats';
  return terms.some(({ ciphertext }) => ciphertext.origin) ? 'imported' : undefined;
}
