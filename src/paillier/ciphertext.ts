import { KeymootError } from '../codec/error.ts';
import { at } from '../codec/lists.ts';
import type { Engine } from '../math/engine.ts';
import { mod, productMod, sum } from '../math/integers.ts';
import { Rng } from '../math/rng.ts';
import { boundFor, maxValue } from './numbers.ts';
import { isUnitModSquare, keyId, type PublicKey } from './public-key.ts';

export interface Ciphertext {
  readonly keyId: string;
  readonly value: bigint;
  /** A public limit on the size of the number inside, so that no sum can wrap unnoticed. */
  readonly bound: bigint;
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
  return residues.map((m, i) => ((1n + mod(m, n) * n) * at(masks, i)) % (n * n));
}

export async function encrypt(
  engine: Engine,
  key: PublicKey,
  values: readonly bigint[],
): Promise<Ciphertext[]> {
  const bounds = values.map((value) => boundFor(key, value));
  const rng = new Rng();
  const randomness = values.map(() => rng.unit(key.n));
  const id = keyId(key);
  const encrypted = await encryptResidues(engine, key, values, randomness);
  return encrypted.map((value, i) => ({ keyId: id, value, bound: at(bounds, i) }));
}

/** Adds lists of one length place by place. The sums are fresh, so they do not show their terms. */
export async function add(
  engine: Engine,
  key: PublicKey,
  lists: readonly (readonly Ciphertext[])[],
): Promise<Ciphertext[]> {
  const [first] = lists;
  if (!first) throw new KeymootError('There is nothing to add.');
  if (lists.some((list) => list.length !== first.length)) {
    throw new KeymootError('Lists of different lengths cannot be added.');
  }
  checkCiphertexts(key, lists.flat());
  const zeros = await encrypt(
    engine,
    key,
    first.map(() => 0n),
  );
  return zeros.map((zero, i) => {
    const terms = lists.map((list) => at(list, i));
    const bound = sum(terms.map((term) => term.bound));
    if (bound > maxValue(key)) {
      throw new KeymootError('These numbers are so large that their sum could overflow the key.');
    }
    return {
      ...zero,
      value: productMod(
        [zero, ...terms].map((term) => term.value),
        key.n * key.n,
      ),
      bound,
    };
  });
}

/** Refuses ciphertexts that were not made with this key, or cannot have been. */
export function checkCiphertexts(key: PublicKey, ciphertexts: readonly Ciphertext[]): void {
  const id = keyId(key);
  for (const ciphertext of ciphertexts) {
    if (ciphertext.keyId !== id)
      throw new KeymootError('The ciphertext was made with another key.');
    if (!isUnitModSquare(key, ciphertext.value)) {
      throw new KeymootError('The ciphertext is damaged: its value is not a unit modulo N².');
    }
    if (ciphertext.bound > maxValue(key)) {
      throw new KeymootError('The ciphertext is damaged: its bound is more than the key can hold.');
    }
  }
}
