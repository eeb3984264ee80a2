// How an entry shows that it keeps to its statement. Nothing outside a system knows its bytes.

import type { Engine } from '../math/engine.ts';
import type { PublicKey } from '../paillier/public-key.ts';
import type { Work } from './work.ts';

/** An entry's cells with their proofs, packed. */
export interface ProvedCells {
  readonly ciphertexts: readonly bigint[];
  readonly proofs: Uint8Array;
}

/** Hashes the tally, the author and the cells, so that a proof holds nowhere else. */
export type Binder = (ciphertexts: readonly bigint[]) => Promise<Uint8Array>;

export interface ProofSystem<Statement> {
  /** The length of every entry's proofs. */
  proofBytes(key: PublicKey, statement: Statement): number;
  /** How many entries to give `verify` at once. */
  batchSize(statement: Statement): number;
  /** Encrypts `values`, and proves every claim about them. */
  prove(
    work: Work,
    key: PublicKey,
    statement: Statement,
    values: readonly bigint[],
    bind: Binder,
  ): Promise<ProvedCells>;
  /** Says for each entry whether it holds. The cells are below N², and the proofs may be any bytes. */
  verify(
    engine: Engine,
    key: PublicKey,
    statement: Statement,
    entries: readonly (ProvedCells & { readonly context: Uint8Array })[],
  ): Promise<boolean[]>;
}
