import { HASH_BYTES, hash } from './hash.ts';
import { at, times } from './lists.ts';

const parentOf = (left: Uint8Array, right: Uint8Array): Uint8Array =>
  hash('merkle node', left, right);

/** A hash tree with 2^depth places. Those past the given leaves hold zeros. */
export class MerkleTree {
  readonly root: Uint8Array;
  /** From the leaves up. Each ends with one node that stands for all the unused ones. */
  readonly #levels: Uint8Array[][] = [];

  constructor(leaves: readonly Uint8Array[], depth: number) {
    if (leaves.length > 2 ** depth) throw new RangeError('The tree has too few places.');
    let level = [...leaves, new Uint8Array(HASH_BYTES)];
    while (this.#levels.length < depth) {
      const below = level;
      this.#levels.push(below);
      level = times((below.length >> 1) + 1, (i) =>
        parentOf(nodeAt(below, 2 * i), nodeAt(below, 2 * i + 1)),
      );
    }
    this.root = at(level, 0);
  }

  /** The sibling at each level, from the leaf up. */
  pathTo(place: number): Uint8Array[] {
    return this.#levels.map((level, height) => nodeAt(level, (place >> height) ^ 1));
  }
}

function nodeAt(level: readonly Uint8Array[], place: number): Uint8Array {
  return at(level, Math.min(place, level.length - 1));
}

/** The root that a path leads to, from a leaf at this place. */
export function rootAbove(
  leaf: Uint8Array,
  place: number,
  path: readonly Uint8Array[],
): Uint8Array {
  return path.reduce(
    (node, sibling, height) =>
      (place >> height) & 1 ? parentOf(sibling, node) : parentOf(node, sibling),
    leaf,
  );
}
