// How a tally's entries are laid out. See docs/protocol/entries.md.
import { at } from '../codec/lists.ts';
import { bitLength } from '../math/integers.ts';
import type { PublicKey } from '../paillier/public-key.ts';
import type { Contribution } from './contribution.ts';
import { MAX_ENTRIES } from './definition.ts';
import type { ProofSystem } from './proof-system.ts';
import type { Form } from './statement.ts';

/** One number to decrypt, which holds several totals side by side, the first in its lowest bits. */
export interface Pack {
  readonly form: Form;
  /** In bits, each enough for the most entries that a tally may have. */
  readonly widths: readonly number[];
}

/** How a definition turns into ciphertexts, proofs and numbers to decrypt. */
export interface Shape {
  /** How many ciphertexts an entry has. */
  readonly cells: number;
  readonly system: ProofSystem<this>;
  /** For each group, whether the entry has rows in it. Empty without groups. */
  readonly presence: readonly Pack[];
  /**
   * For each group, or once without groups. A poll's hold the votes for each option and then the
   * abstentions. A sum's hold the rows and then, for each column, total − low·rows.
   */
  readonly totals: readonly (readonly Pack[])[];
  /** The secret values that its system proves. Refuses a contribution that breaks the definition. */
  fill(contribution: Contribution): bigint[];
}

interface Placed<Slot> {
  readonly slot: Slot;
  readonly shift: number;
  readonly width: number;
}

/** Puts slots side by side, in as few numbers below N as their order allows. */
export function placeSlots<Slot>(
  { n }: PublicKey,
  slots: readonly Slot[],
  limitOf: (slot: Slot) => bigint,
): Placed<Slot>[][] {
  const packs: Placed<Slot>[][] = [];
  let shift = Number.POSITIVE_INFINITY;
  for (const slot of slots) {
    const width = bitLength(limitOf(slot) * BigInt(MAX_ENTRIES));
    if (shift + width >= bitLength(n)) {
      packs.push([]);
      shift = 0;
    }
    packs.at(-1)?.push({ slot, shift, width });
    shift += width;
  }
  return packs;
}

/** The totals in decrypted packs, in order. */
export function unpackTotals(packs: readonly Pack[], residues: readonly bigint[]): bigint[] {
  return packs.flatMap(({ widths }, i) => {
    let rest = at(residues, i);
    return widths.map((width) => {
      const total = BigInt.asUintN(width, rest);
      rest >>= BigInt(width);
      return total;
    });
  });
}
