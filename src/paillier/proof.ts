// A decryption that anyone can check. See "Proving a decryption" in docs/protocol/ceremony.md.
import { KeymootError } from '../codec/error.ts';
import { at } from '../codec/lists.ts';
import type { Engine } from '../math/engine.ts';
import { invert, isUnit } from '../math/euclid.ts';
import { type Ciphertext, checkCiphertexts } from './ciphertext.ts';
import { type NthRoots, showsNoRepeatedFactor } from './nth-roots.ts';
import type { PublicKey } from './public-key.ts';
import { type Reading, type ReadOptions, readResidues } from './reading.ts';
import { modSquare } from './sharing.ts';

/** Ciphertexts with the r of each. It shows their numbers to anyone who knows N. */
export interface DecryptionProof extends NthRoots {
  readonly ciphertexts: readonly Ciphertext[];
  readonly randomness: readonly bigint[];
}

/** The numbers that a proof shows: the m with c = (1 + mN)·r^N mod N². Refuses a false proof. */
export async function checkProof(
  engine: Engine,
  key: PublicKey,
  proof: DecryptionProof,
  options?: ReadOptions,
): Promise<Reading> {
  const { n } = key;
  const { ciphertexts, randomness } = proof;
  checkCiphertexts(key, ciphertexts);
  if (!(await showsNoRepeatedFactor(engine, n, proof))) {
    throw new KeymootError(
      'The proof is false or damaged: it does not show that its key lets a ciphertext hold one number only.',
    );
  }
  if (randomness.length !== ciphertexts.length || !randomness.every((r) => isUnit(r, n))) {
    throw falseProof();
  }
  const unmasks = await engine.pow(randomness.map((r) => modSquare(key, invert(r, n), n)));
  const residues = ciphertexts.map(({ value }, i) => {
    const bare = (value * at(unmasks, i)) % (n * n);
    if (bare % n !== 1n) throw falseProof();
    return bare / n;
  });
  return readResidues(key, ciphertexts, residues, options);
}

function falseProof(): KeymootError {
  return new KeymootError(
    'The proof is false or damaged: its randomness does not fit its ciphertext.',
  );
}
