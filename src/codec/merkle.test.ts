import { expect, test } from 'vitest';
import { toHex } from './bytes.ts';
import { hash } from './hash.ts';
import { times } from './lists.ts';
import { MerkleTree, rootAbove } from './merkle.ts';

function plainRoot(level) {
  if (level.length === 1) return level[0];
  return plainRoot(
    times(level.length / 2, (i) => hash('merkle node', level[2 * i], level[2 * i + 1])),
  );
}

test.each([0, 1, 2, 5, 7, 8])(
  'a tree of %i leaves is padded with zeros, and a path fits one place',
  (count) => {
    const leaves = times(count, (i) => hash('leaf', i));
    const tree = new MerkleTree(leaves, 3);
    expect(tree.root).toEqual(plainRoot(times(8, (i) => leaves[i] ?? new Uint8Array(32))));
    for (const [place, leaf] of leaves.entries()) {
      const roots = times(8, (other) => toHex(rootAbove(leaf, other, tree.pathTo(place))));
      expect(roots.map((root) => root === toHex(tree.root))).toEqual(times(8, (i) => i === place));
    }
  },
);
