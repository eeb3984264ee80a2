import { KeymootError } from '../codec/error.ts';
import { at } from '../codec/lists.ts';
import type { Engine } from '../math/engine.ts';
import { abs } from '../math/integers.ts';
import { add, type Ciphertext, checkCiphertexts, encode, sideBySide } from './ciphertext.ts';
import { mantissaAt, onOneScale, type Plain, toDecimal } from './decimal.ts';
import { MINUS, type OperationOptions, PLUS, type Weight, weightedSums } from './linear.ts';
import { countNumbers, factorBound } from './numbers.ts';
import type { PublicKey } from './public-key.ts';

// Each works place by place on a vector, and gives a re-randomised one.

type Vector = readonly Ciphertext[];

export interface WeightOptions extends OperationOptions {
  /**
   * A public limit on the size of the plain factors, which also sets their decimal places. Without
   * one, the result's bound hides them by being far larger than it need be, which takes all the
   * room of a packed vector.
   */
  readonly limit?: Plain;
}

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
  options?: OperationOptions,
): Promise<Ciphertext[]> {
  if (isPacked(vector)) {
    throw new KeymootError('To add to packed numbers, encrypt the others with the same packing.');
  }
  return add(engine, key, [vector, encode(key, oneForEach(vector, plain))], options);
}

/** Multiplies every place by one plain number, or by a list of them place by place. */
export async function multiply(
  engine: Engine,
  key: PublicKey,
  vector: Vector,
  factor: Plain | readonly Plain[],
  options: WeightOptions = {},
): Promise<Ciphertext[]> {
  checkCiphertexts(key, vector);
  const weights = weightsOf(oneForEach(vector, factor), options);
  const rows = vector.map((ciphertext, i) => [{ ciphertext, weight: at(weights, i) }]);
  return weightedSums(engine, key, rows, options);
}

/** Σ weightᵢ·vectorᵢ, as a vector of one. */
export async function dot(
  engine: Engine,
  key: PublicKey,
  vector: Vector,
  plainWeights: readonly Plain[],
  options: WeightOptions = {},
): Promise<Ciphertext[]> {
  if (vector.length === 0) throw new KeymootError('There is nothing to add.');
  checkCiphertexts(key, vector);
  const weights = weightsOf(oneForEach(vector, plainWeights), options);
  const row = vector.map((ciphertext, i) => ({ ciphertext, weight: at(weights, i) }));
  return weightedSums(engine, key, [row], options);
}

function isPacked(vector: Vector): boolean {
  return vector.some(({ packing }) => packing);
}

function oneForEach(vector: Vector, plain: Plain | readonly Plain[]): readonly Plain[] {
  if (typeof plain !== 'object') return vector.map(() => plain);
  if (isPacked(vector)) {
    throw new KeymootError('Packed numbers can only all be multiplied by the same number.');
  }
  if (plain.length === vector.length) return plain;
  throw new KeymootError(
    `The vector's length is ${countNumbers(vector)}, but that of the plain list is ${plain.length}.`,
  );
}

function weightsOf(plains: readonly Plain[], options: WeightOptions): Weight[] {
  const limit = options.limit === undefined ? undefined : toDecimal(options.limit);
  const { mantissas, places } = onOneScale(plains, limit?.places);
  return mantissas.map((mantissa) => {
    const bound = limit ? mantissaAt(limit, places) : factorBound(mantissa);
    if (abs(mantissa) > bound) throw new KeymootError('A factor is past the stated limit.');
    return { mantissa, places, bound };
  });
}
