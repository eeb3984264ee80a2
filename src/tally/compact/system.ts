// One proof for a whole entry, as a `ProofSystem`. See docs/protocol/entries.md.
import { Rng } from '../../math/rng.ts';
import type { ProofSystem } from '../proof-system.ts';
import { compactProofBytes, decodeProof, encodeProof } from './encoding.ts';
import { proveCompactly } from './prove.ts';
import type { Relation } from './relation.ts';
import { verifyCompact } from './verify.ts';

/** Enough to share the work on the generators, and few enough to bound memory and show progress. */
const VALUES_PER_BATCH = 2 ** 16;
const MOST_PER_BATCH = 128;

export const compact: ProofSystem<Relation> = {
  proofBytes: compactProofBytes,
  batchSize: ({ limits }) => Math.min(MOST_PER_BATCH, Math.ceil(VALUES_PER_BATCH / limits.length)),
  async prove(work, key, relation, values, bind) {
    const { ciphertexts, proof } = await proveCompactly(
      work,
      key,
      relation,
      values,
      bind,
      new Rng(),
    );
    return { ciphertexts, proofs: encodeProof(key, proof) };
  },
  verify(engine, key, relation, entries) {
    const decoded = entries.map(({ proofs, ...entry }) => {
      const proof = decodeProof(key, relation, proofs);
      return proof && { ...entry, proof };
    });
    return verifyCompact(engine, key, relation, decoded);
  },
};
