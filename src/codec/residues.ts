import { fromHex, toHex } from './bytes.ts';
import { KeymootError } from './error.ts';
import { times } from './lists.ts';

/** Numbers in [0, modulus). */
export interface Residues {
  readonly modulus: bigint;
  readonly values: readonly bigint[];
}

function hexWidth(modulus: bigint): number {
  return 2 * Math.ceil((modulus - 1n).toString(16).length / 2);
}

/** Fixed-width big-endian bytes with no framing: the reader knows each modulus and count. */
export function packResidues(vectors: readonly Residues[]): Uint8Array {
  const hex = vectors.map(({ modulus, values }) => {
    const width = hexWidth(modulus);
    const digits = values.map((value) => {
      if (value < 0n || value >= modulus) throw new RangeError('A residue is out of range.');
      return value.toString(16).padStart(width, '0');
    });
    return digits.join('');
  });
  return fromHex(hex.join(''));
}

/** Reads vectors with the same moduli and counts as `like`, and refuses anything else. */
export function unpackResidues(bytes: Uint8Array, like: readonly Residues[]): bigint[][] {
  const hex = toHex(bytes);
  const expected = like.reduce(
    (n, { modulus, values }) => n + hexWidth(modulus) * values.length,
    0,
  );
  if (hex.length !== expected) throw new KeymootError('it has the wrong length');
  let end = 0;
  return like.map(({ modulus, values }) => {
    const width = hexWidth(modulus);
    return times(values.length, () => {
      end += width;
      const value = BigInt(`0x${hex.slice(end - width, end)}`);
      if (value >= modulus) throw new KeymootError('a number in it is out of range');
      return value;
    });
  });
}
