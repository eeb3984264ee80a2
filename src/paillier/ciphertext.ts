// Encrypting and adding numbers that carry public bounds (Dahl's primer).
import { KeymootError } from '../codec/error.ts';
import { at } from '../codec/lists.ts';
import type { Engine } from '../math/engine.ts';
import { isUnit } from '../math/euclid.ts';
import type { Plain } from './decimal.ts';
import { type OperationOptions, PLUS, unmasked, weightedSums } from './linear.ts';
import { freshMasks, type Masks, masked } from './masks.ts';
import { type Encoding, ORDINARY_BOUND, plaintextLimit } from './numbers.ts';
import { pack, packingFits } from './packing.ts';
import { areUnitsModSquare, keyId, type PublicKey } from './public-key.ts';
import { atScale, type ScaleSettings } from './scale.ts';

export interface Ciphertext extends Encoding {
  /** `UNNAMED_KEY` if another tool made it and did not say. */
  readonly keyId: string;
  readonly value: bigint;
}

export const UNNAMED_KEY = '';

export interface EncryptOptions extends ScaleSettings {
  /**
   * Puts many values in each ciphertext. No value is larger in size than `limit`, whose decimal
   * places are the default, and at least `room` such vectors can be added up.
   */
  readonly pack?: { readonly limit: Plain; readonly room: number };
  /** A pool, the fixed-base method, or an owner's faster supply. */
  readonly masks?: Masks;
}

/** (1+N)^m · r^N mod N², for each residue m and its randomness r. */
export async function encryptResidues(
  engine: Engine,
  { n }: PublicKey,
  residues: readonly bigint[],
  randomness: readonly bigint[],
): Promise<bigint[]> {
  const masks = await engine.pow(
    randomness.map((r) => ({ base: r, exponent: n, modulus: n, squared: true })),
  );
  return residues.map((m, i) => (unmasked({ n }, m) * at(masks, i)) % (n * n));
}

/** The ciphertexts of these values before any randomness hides them. */
export function encode(
  key: PublicKey,
  values: readonly Plain[],
  options: Omit<EncryptOptions, 'masks'> = {},
): Ciphertext[] {
  const id = keyId(key);
  if (options.pack && options.limit !== undefined) {
    throw new KeymootError('Packed numbers have their limit in the packing, so give no other.');
  }
  const settings = { places: options.places, limit: (options.pack ?? options).limit };
  const { mantissas, places, bound } = atScale(key, values, settings, ORDINARY_BOUND);
  const plaintexts = options.pack
    ? pack(key, mantissas, bound, options.pack.room)
    : mantissas.map((plaintext) => ({ plaintext }));
  return plaintexts.map(({ plaintext, ...layout }) => ({
    keyId: id,
    value: unmasked(key, plaintext),
    bound,
    places,
    ...layout,
  }));
}

export async function encrypt(
  engine: Engine,
  key: PublicKey,
  values: readonly Plain[],
  { masks = freshMasks(engine, key), ...options }: EncryptOptions = {},
): Promise<Ciphertext[]> {
  const encoded = encode(key, values, options);
  const hidden = await masked(
    key,
    masks,
    encoded.map(({ value }) => value),
  );
  return encoded.map((ciphertext, i) => ({ ...ciphertext, value: at(hidden, i) }));
}

/** Encrypts with a given r for each ciphertext. Whoever knows or guesses r can read the number. */
export async function encryptWith(
  engine: Engine,
  key: PublicKey,
  values: readonly Plain[],
  randomness: readonly bigint[],
  options: Omit<EncryptOptions, 'masks'> = {},
): Promise<Ciphertext[]> {
  const take = async (count: number): Promise<bigint[]> => {
    if (randomness.length !== count || !randomness.every((r) => isUnit(r, key.n))) {
      throw new KeymootError('Each ciphertext needs one randomness, which is a unit modulo N.');
    }
    return encryptResidues(
      engine,
      key,
      randomness.map(() => 0n),
      randomness,
    );
  };
  return encrypt(engine, key, values, { ...options, masks: { n: key.n, uniform: false, take } });
}

export interface AddOptions extends OperationOptions {
  /** Counts a ciphertext as often as it is given. */
  readonly allowRepeats?: boolean;
}

/** Adds lists of one length place by place. The sums are fresh, so they do not show their terms. */
export async function add(
  engine: Engine,
  key: PublicKey,
  lists: readonly (readonly Ciphertext[])[],
  options: AddOptions = {},
): Promise<Ciphertext[]> {
  const rows = sideBySide(key, lists).map((row) =>
    row.map((ciphertext) => ({ ciphertext, weight: PLUS })),
  );
  const repeat = options.allowRepeats ? undefined : firstRepeat(lists);
  if (repeat) {
    throw new KeymootError(
      `Term ${repeat.copy + 1} repeats a ciphertext of term ${repeat.original + 1}, so leave it out, or pass allowRepeats to count it twice.`,
    );
  }
  return weightedSums(engine, key, rows, options);
}

/** Two lists that share a ciphertext. Encryption is random, so equal values are always a copy. */
export function firstRepeat(
  lists: readonly (readonly Ciphertext[])[],
): { original: number; copy: number } | undefined {
  const listWith = new Map<bigint, number>();
  for (const [copy, list] of lists.entries()) {
    for (const { value } of list) {
      const original = listWith.get(value) ?? copy;
      if (original !== copy) return { original, copy };
      listWith.set(value, copy);
    }
  }
  return undefined;
}

/** For each place, the ciphertext that each list has there. It checks them all. */
export function sideBySide(
  key: PublicKey,
  lists: readonly (readonly Ciphertext[])[],
): Ciphertext[][] {
  const [first] = lists;
  if (!first) throw new KeymootError('There is nothing to add.');
  if (lists.some((list) => list.length !== first.length)) {
    throw new KeymootError('Lists of different lengths cannot be combined.');
  }
  checkCiphertexts(key, lists.flat());
  return first.map((_, i) => lists.map((list) => at(list, i)));
}

/** Whether it names this key, or is from another tool and names none. */
function mayBeOf(id: string, { keyId: named, origin }: Ciphertext): boolean {
  return named === id || (named === UNNAMED_KEY && origin !== undefined);
}

/** Refuses ciphertexts that were not made with this key, or cannot have been. */
export function checkCiphertexts(key: PublicKey, ciphertexts: readonly Ciphertext[]): void {
  const id = keyId(key);
  if (!ciphertexts.every((ciphertext) => mayBeOf(id, ciphertext))) {
    throw new KeymootError('The ciphertext was made with another key.');
  }
  const values = ciphertexts.map(({ value }) => value);
  if (!areUnitsModSquare(key, values)) {
    const isUnnamed = ciphertexts.some((ciphertext) => ciphertext.keyId === UNNAMED_KEY);
    const cause = isUnnamed ? 'is damaged or was made with another key' : 'is damaged';
    throw new KeymootError(`The ciphertext ${cause}: its value is not a unit modulo N².`);
  }
  for (const { bound, packing } of ciphertexts) {
    if ((packing && !packingFits(key, packing)) || bound > plaintextLimit(key, packing)) {
      throw new KeymootError('The ciphertext is damaged: its bound is more than the key can hold.');
    }
  }
}
