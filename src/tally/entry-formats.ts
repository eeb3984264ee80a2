import type { PublicKey } from '../paillier/public-key.ts';
import { compactShape } from './compact/shape.ts';
import type { Definition } from './definition.ts';
import { oneOfManyShape } from './one-of-many/shape.ts';
import type { Shape } from './shape.ts';

/** Format 1 serves only to finish the tallies that were begun with it. */
const SHAPES = { 1: oneOfManyShape, 2: compactShape } as const;

export type EntryFormat = keyof typeof SHAPES;

export const ENTRY_FORMAT: EntryFormat = 2;

export function shapeOf(tally: {
  readonly key: PublicKey;
  readonly definition: Definition;
  readonly entryFormat: EntryFormat;
}): Shape {
  return SHAPES[tally.entryFormat](tally.key, tally.definition);
}
