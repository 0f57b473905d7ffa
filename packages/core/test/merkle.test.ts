import { expect, test } from 'vitest';
import { MerkleTree, rootOf } from '../src/wire/results.ts';
import { crypto } from './fixtures.ts';

test('each path leads from its own leaf to the root, and from no other', () => {
  for (let size = 1; size <= 20; size++) {
    const leaves = Array.from({ length: size }, (_, index) => crypto.hash(String(index)));
    const tree = new MerkleTree(crypto, leaves);
    for (const [index, leaf] of leaves.entries()) {
      const fitting = leaves.filter((candidate) => rootOf(crypto, candidate, tree.path(index)) === tree.root);
      expect(fitting).toEqual([leaf]);
    }
  }
});
