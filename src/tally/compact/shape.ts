// The relation and the packs of each kind of question. See "The statement" in docs/protocol/entries.md.
import { at, times } from '../../codec/lists.ts';
import { twoTo } from '../../math/integers.ts';
import type { PublicKey } from '../../paillier/public-key.ts';
import { choicesOf, type Subtotal, subtotalsOf } from '../contribution.ts';
import type { Definition, Poll, Sum } from '../definition.ts';
import { type Pack, placeSlots, type Shape } from '../shape.ts';
import { added, type LinearForm, type Relation, RelationBuilder, scaled } from './relation.ts';
import { compact } from './system.ts';

export interface CompactShape extends Shape, Relation {}

export function compactShape(key: PublicKey, definition: Definition): CompactShape {
  return definition.kind === 'poll' ? pollShape(key, definition) : sumShape(key, definition);
}

function pollShape(key: PublicKey, poll: Poll): CompactShape {
  const builder = new RelationBuilder<readonly number[]>();
  const picks = BigInt(poll.picks);
  const marks = poll.options.map((_, i) => builder.bit((choices) => choices.includes(i)));
  const abstains = builder.bit((choices) => choices.length === 0);
  // An abstention counts as every pick, which leaves none for an option.
  builder.between(added(...marks, scaled(abstains, picks)), 1n, picks);
  return {
    ...packed(key, builder, [], [[...marks, abstains]]),
    fill: (contribution) => builder.fill(choicesOf(poll, contribution)),
  };
}

function sumShape(key: PublicKey, definition: Sum): CompactShape {
  const builder = new RelationBuilder<readonly Subtotal[]>();
  const maxRows = BigInt(definition.maxRows);
  const groups = times(definition.groups.length || 1, (g) => {
    const first = builder.bit((subtotals) => at(subtotals, g).rows > 0n);
    const rows = builder.range(first, scaled(first, maxRows), (subtotals) => at(subtotals, g).rows);
    const columns = definition.columns.map(({ low, high }, c) =>
      builder.range(added(), scaled(rows, high - low), (subtotals) => {
        const subtotal = at(subtotals, g);
        return at(subtotal.totals, c) - low * subtotal.rows;
      }),
    );
    return { first, rows, slots: [rows, ...columns] };
  });
  builder.between(added(...groups.map(({ rows }) => rows)), 1n, maxRows);
  const firsts = definition.groups.length > 0 ? groups.map(({ first }) => first) : [];
  const slots = groups.map((group) => group.slots);
  return {
    ...packed(key, builder, firsts, slots),
    fill: (contribution) => builder.fill(subtotalsOf(definition, contribution)),
  };
}

/** A ciphertext is revealed whole, so each list of slots begins a new one. */
function packed<Secret>(
  key: PublicKey,
  builder: RelationBuilder<Secret>,
  presence: readonly LinearForm[],
  totals: readonly (readonly LinearForm[])[],
): Omit<CompactShape, 'fill'> {
  const plaintexts: LinearForm[] = [];
  const pack = (slots: readonly LinearForm[]): Pack[] =>
    placeSlots(key, slots, (slot) => builder.limitOf(slot)).map((placed) => {
      const plaintext = added(...placed.map(({ slot, shift }) => scaled(slot, twoTo(shift))));
      const cell = plaintexts.push(plaintext) - 1;
      return { form: [{ cell, weight: 1n }], widths: placed.map(({ width }) => width) };
    });
  const packs = { presence: pack(presence), totals: totals.map(pack) };
  return { ...builder.relation(plaintexts), ...packs, cells: plaintexts.length, system: compact };
}
