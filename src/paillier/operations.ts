// Dahl's operations on ciphertexts. Each works place by place on a vector, and gives a re-randomised one.
import { KeymootError } from '../codec/error.ts';
import { at } from '../codec/lists.ts';
import type { Engine } from '../math/engine.ts';
import { add, type Ciphertext, checkCiphertexts, encode, sideBySide } from './ciphertext.ts';
import type { Plain } from './decimal.ts';
import { MINUS, type OperationOptions, PLUS, type Weight, weightedSums } from './linear.ts';
import { countNumbers, ORDINARY_FACTOR_BOUND } from './numbers.ts';
import type { PublicKey } from './public-key.ts';
import { atScale, type ScaleSettings } from './scale.ts';

type Vector = readonly Ciphertext[];

/**
 * Without a `limit`, a result's bound hides the plain numbers by being far larger than it need be,
 * which takes all the room of a packed vector.
 */
export interface PlainOptions extends OperationOptions, ScaleSettings {}

export async function subtract(
  engine: Engine,
  key: PublicKey,
  from: Vector,
  taken: Vector,
  options?: OperationOptions,
): Promise<Ciphertext[]> {
  const rows = sideBySide(key, [from, taken]).map((row) =>
    row.map((ciphertext, i) => ({ ciphertext, weight: i === 0 ? PLUS : MINUS })),
  );
  return weightedSums(engine, key, rows, options);
}

export async function negate(
  engine: Engine,
  key: PublicKey,
  vector: Vector,
  options?: OperationOptions,
): Promise<Ciphertext[]> {
  checkCiphertexts(key, vector);
  const rows = vector.map((ciphertext) => [{ ciphertext, weight: MINUS }]);
  return weightedSums(engine, key, rows, options);
}

/** The same numbers, in ciphertexts that cannot be linked to these. */
export function rerandomise(
  engine: Engine,
  key: PublicKey,
  vector: Vector,
  options?: OperationOptions,
): Promise<Ciphertext[]> {
  return add(engine, key, [vector], options);
}

/** Adds one plain number to every place, or a list of them place by place. */
export async function addPlain(
  engine: Engine,
  key: PublicKey,
  vector: Vector,
  plain: Plain | readonly Plain[],
  options: PlainOptions = {},
): Promise<Ciphertext[]> {
  if (isPacked(vector)) {
    throw new KeymootError('To add to packed numbers, encrypt the others with the same packing.');
  }
  const terms = oneForEach(vector, plain, (plains) => encode(key, plains, options));
  return add(engine, key, [vector, terms], { ...options, allowRepeats: true });
}

/** Multiplies every place by one plain number, or by a list of them place by place. */
export async function multiply(
  engine: Engine,
  key: PublicKey,
  vector: Vector,
  factor: Plain | readonly Plain[],
  options: PlainOptions = {},
): Promise<Ciphertext[]> {
  checkCiphertexts(key, vector);
  const weights = weightsFor(key, vector, factor, options);
  const rows = vector.map((ciphertext, i) => [{ ciphertext, weight: at(weights, i) }]);
  return weightedSums(engine, key, rows, options);
}

/** Σ weightᵢ·vectorᵢ, as a vector of one. */
export async function dot(
  engine: Engine,
  key: PublicKey,
  vector: Vector,
  plainWeights: readonly Plain[],
  options: PlainOptions = {},
): Promise<Ciphertext[]> {
  if (vector.length === 0) throw new KeymootError('There is nothing to add.');
  checkCiphertexts(key, vector);
  const weights = weightsFor(key, vector, plainWeights, options);
  const row = vector.map((ciphertext, i) => ({ ciphertext, weight: at(weights, i) }));
  return weightedSums(engine, key, [row], options);
}

function isPacked(vector: Vector): boolean {
  return vector.some(({ packing }) => packing);
}

/** Converts one plain number for every place of the vector, or a list of them place by place. */
function oneForEach<T>(
  vector: Vector,
  plain: Plain | readonly Plain[],
  convert: (plains: readonly Plain[]) => T[],
): T[] {
  if (typeof plain !== 'object') {
    const only = at(convert([plain]), 0);
    return vector.map(() => only);
  }
  if (isPacked(vector)) {
    throw new KeymootError('Packed numbers can only all be multiplied by the same number.');
  }
  if (plain.length === vector.length) return convert(plain);
  throw new KeymootError(
    `The vector's length is ${countNumbers(vector)}, but that of the plain list is ${plain.length}.`,
  );
}

function weightsFor(
  key: PublicKey,
  vector: Vector,
  plain: Plain | readonly Plain[],
  { places, limit }: ScaleSettings,
): Weight[] {
  // A packed slot has no room for the default places.
  const whole = isPacked(vector) && limit === undefined ? 0 : undefined;
  const settings = { places: places ?? whole, limit };
  return oneForEach(vector, plain, (plains) => {
    const { mantissas, ...scale } = atScale(key, plains, settings, ORDINARY_FACTOR_BOUND);
    return mantissas.map((mantissa) => ({ mantissa, ...scale }));
  });
}
