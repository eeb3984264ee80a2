import { bytesToBigint } from '../../codec/bytes.ts';
import { KeymootError } from '../../codec/error.ts';
import { digest, type Hashable, hash } from '../../codec/hash.ts';
import { at } from '../../codec/lists.ts';
import { packResidues, type Residues, unpackResidues } from '../../codec/residues.ts';
import { productMod } from '../../math/integers.ts';
import { addPacked, packWords, zeroWords } from '../words.ts';
import { type Print, weighFactors, weighSums } from './fingerprints.ts';
import { checkedBy, MAX_TERMS, type Reply, type RoundInput, widened } from './messages.ts';

/** The hub's work in one round. It takes the holders' contributions in any order. */
export interface Round<C extends RoundInput = RoundInput> {
  /** Throws a `KeymootError` with the cause if the contribution is malformed. */
  add(from: number, contribution: C): void;
  finish(): Promise<Outcome>;
}

interface Outcome {
  readonly common: Reply['common'];
  ownFor?(holder: number): Reply['own'];
  /** Gives what each holder must add to its fingerprints, once the answer has led to `head`. */
  weigh?(head: Uint8Array): (holder: number) => Print;
}

type Of<Kind> = RoundInput & { kind: Kind };
type Terms = Of<'sum' | 'product'>;

/** What must be the same in every contribution to a round. */
export function formOf(contribution: RoundInput): Hashable {
  if ('letters' in contribution) return contribution.kind;
  const shape = 'shape' in contribution ? contribution.shape : contribution.moduli;
  return [contribution.kind, shape, contribution.terms.length];
}

/** A round for contributions with the same form as `first`. */
export function startRound(first: RoundInput, parties: number, sequence: number): Round {
  if ('letters' in first) return relaying(first.kind);
  if (first.kind === 'words') return addingWords(first);
  const like = shapeOf(first);
  return first.kind === 'sum' ? adding(like, parties) : multiplying(like, parties, sequence);
}

function shapeOf({ shape }: Terms): Residues[] {
  if (shape.reduce((total, [, count]) => total + count, 0) > MAX_TERMS) {
    throw new KeymootError('it has too many numbers');
  }
  return shape.map(([modulus, count]) => ({
    modulus: bytesToBigint(modulus),
    values: Array<bigint>(count).fill(0n),
  }));
}

function relaying(kind: 'broadcast' | 'private'): Round<Of<typeof kind>> {
  const everyone: Uint8Array[][] = [];
  return {
    add(from, { letters }) {
      everyone[from - 1] = letters;
    },
    async finish() {
      if (kind === 'broadcast') return { common: everyone.flat() };
      const digests = await Promise.all(everyone.flat().map(digest));
      return {
        common: [hash('private letters', digests)],
        ownFor: (holder) => everyone.map((letters) => at(letters, holder - 1)),
      };
    },
  };
}

/** These sums have no fingerprints, so no term is kept. A wrong one fails a check of the winner. */
function addingWords(first: Of<'words'>): Round<Of<'words'>> {
  const rowLength = Math.floor(first.terms.length / (4 * first.moduli.length));
  const total = zeroWords(first.moduli, rowLength * first.moduli.length);
  return {
    add: (_, { terms }) => addPacked(total, terms),
    finish: async () => ({ common: [packWords(total)] }),
  };
}

function adding(like: readonly Residues[], parties: number): Round<Terms> {
  let totals = like;
  const everyone: bigint[][][] = [];
  return {
    add(from, { terms }) {
      const vectors = unpackResidues(terms, like);
      everyone[from - 1] = vectors;
      totals = totals.map(({ modulus, values }, v) => ({
        modulus,
        values: at(vectors, v).map((term, i) => term + at(values, i)),
      }));
    },
    finish: async () => ({
      common: [packResidues(widened(totals, parties))],
      weigh(head) {
        const weigh = weighSums(head, parties, totals);
        return (holder) => weigh(at(everyone, holder - 1));
      },
    }),
  };
}

/** The products go to everyone, with a digest of the terms of each. Its checker gets the terms. */
function multiplying(like: readonly Residues[], parties: number, sequence: number): Round<Terms> {
  const moduli = like.flatMap(({ modulus, values }) => values.map(() => modulus));
  const everyone: bigint[][] = [];
  return {
    add(from, { terms }) {
      everyone[from - 1] = unpackResidues(terms, like).flat();
    },
    async finish() {
      const columns = moduli.map((modulus, i) => ({
        modulus,
        values: everyone.map((terms) => at(terms, i)),
      }));
      const products = columns.map(({ modulus, values }) => ({
        modulus,
        values: [productMod(values, modulus)],
      }));
      const packed = columns.map((column) => packResidues([column]));
      const checks = (holder: number): number[] =>
        checkedBy(holder, parties, sequence, moduli.length);
      return {
        common: [packResidues(products), ...(await Promise.all(packed.map(digest)))],
        ownFor: (holder) => checks(holder).map((i) => at(packed, i)),
        weigh(head) {
          const weigh = weighFactors(head, parties, like);
          return (holder) => {
            const checked = new Map(checks(holder).map((i) => [i, at(columns, i).values]));
            return weigh(holder, at(everyone, holder - 1), checked);
          };
        },
      };
    },
  };
}
