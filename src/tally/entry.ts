import { isRefusal } from '../codec/error.ts';
import { digest, hash } from '../codec/hash.ts';
import { at, times } from '../codec/lists.ts';
import { packResidues, unpackResidues } from '../codec/residues.ts';
import { readableCode } from '../identity/comparing.ts';
import type { Signer } from '../identity/signing.ts';
import { CHALLENGE_BOUND } from '../math/hash-to.ts';
import { Rng } from '../math/rng.ts';
import type { PublicKey } from '../paillier/public-key.ts';
import type { Contribution } from './contribution.ts';
import { checkLabel } from './definition.ts';
import { type Proved, prove } from './proof.ts';
import { shapeOf } from './shape.ts';
import { branchCount, type Statement } from './statement.ts';
import { type Tally, tallyId } from './tally.ts';
import type { Work } from './work.ts';

/** Who made an entry, for what and when. Every proof in it hashes all of this. */
export interface Heading {
  readonly tally: Uint8Array;
  /** The author's signing key. */
  readonly author: Uint8Array;
  readonly name: string;
  /** Milliseconds since 1970. Of one author's entries the highest counts, whenever it arrives. */
  readonly sequence: number;
}

/** Its numbers stay packed until they are checked, which keeps a long list of entries small. */
export interface Entry extends Heading {
  readonly ciphertexts: Uint8Array;
  /** Every branch's a, then every e, then every z. */
  readonly proofs: Uint8Array;
  readonly signature: Uint8Array;
}

export interface Author {
  readonly signer: Signer;
  readonly name: string;
  readonly sequence: number;
}

export async function contextOf(
  { tally, author, name, sequence }: Heading,
  ciphertexts: Uint8Array,
): Promise<Uint8Array> {
  return hash('tally entry context', tally, author, name, sequence, await digest(ciphertexts));
}

/** What the author signs, and what the receipt and the list of entries name it by. */
export async function entryHash(entry: Omit<Entry, 'signature'>): Promise<Uint8Array> {
  return hash('tally entry', await contextOf(entry, entry.ciphertexts), await digest(entry.proofs));
}

export function receiptCode(entry: Uint8Array): string {
  return readableCode(entry, 6);
}

export function packCiphertexts({ n }: PublicKey, values: readonly bigint[]): Uint8Array {
  return packResidues([{ modulus: n * n, values }]);
}

export async function signEntry(
  key: PublicKey,
  heading: Heading,
  { ciphertexts, proofs }: Omit<Proved, 'context'>,
  signer: Signer,
): Promise<Entry> {
  const branches = proofs.flat();
  const unsigned = {
    ...heading,
    ciphertexts: packCiphertexts(key, ciphertexts),
    proofs: packResidues([
      { modulus: key.n * key.n, values: branches.map(({ a }) => a) },
      { modulus: CHALLENGE_BOUND, values: branches.map(({ e }) => e) },
      { modulus: key.n, values: branches.map(({ z }) => z) },
    ]),
  };
  return { ...unsigned, signature: await signer.sign(await entryHash(unsigned)) };
}

export async function makeEntry(
  work: Work,
  tally: Tally,
  { signer, name, sequence }: Author,
  contribution: Contribution,
): Promise<Entry> {
  checkLabel('Your name', name);
  const { key, definition } = tally;
  const shape = shapeOf(key, definition);
  const heading = { tally: tallyId(tally), author: signer.publicKey, name, sequence };
  const bind = (ciphertexts: readonly bigint[]): Promise<Uint8Array> =>
    contextOf(heading, packCiphertexts(key, ciphertexts));
  const proved = await prove(work, key, shape, shape.fill(contribution), bind, new Rng());
  return signEntry(key, heading, proved, signer);
}

function unpackLike(bytes: Uint8Array, moduli: readonly bigint[], count: number): bigint[][] {
  const values = times(count, () => 0n);
  return unpackResidues(
    bytes,
    moduli.map((modulus) => ({ modulus, values })),
  );
}

/** For an entry that has been checked. */
export function cellsOf({ n }: PublicKey, { cells }: Statement, entry: Entry): bigint[] {
  return at(unpackLike(entry.ciphertexts, [n * n], cells), 0);
}

/** Gives nothing unless the entry has as many numbers as the statement takes, each within range. */
export async function unpackEntry(
  key: PublicKey,
  statement: Statement,
  entry: Entry,
): Promise<Proved | undefined> {
  try {
    const ciphertexts = cellsOf(key, statement, entry);
    const moduli = [key.n * key.n, CHALLENGE_BOUND, key.n];
    const [a = [], e = [], z = []] = unpackLike(entry.proofs, moduli, branchCount(statement));
    let next = 0;
    const proofs = statement.claims.map(({ allowed }) =>
      allowed.map(() => ({ a: at(a, next), e: at(e, next), z: at(z, next++) })),
    );
    return { context: await contextOf(entry, entry.ciphertexts), ciphertexts, proofs };
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}
