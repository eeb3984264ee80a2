import { headerOf } from '../../ceremony/group-key.ts';
import { columnOf } from '../../tally/decimals.ts';
import { checkDefinition, DEFAULT_MAX_ROWS, type Definition } from '../../tally/definition.ts';
import { createTally } from '../../tally/tally.ts';
import { loadKey, type Source } from '../load.ts';
import { checkLayout } from '../sheets/headers.ts';
import { type TallyFacts, tallyFacts } from './facts.ts';
import type { PersonalLink } from './invitations.ts';
import { fragmentFor } from './links.ts';
import { tallyFile } from './saving.ts';

/** A tally as its organiser types it. */
export type TallySpec = {
  readonly title: string;
  readonly minimum: number;
  readonly strict?: boolean | undefined;
  /** Without these, anyone who has the link may enter. */
  readonly invitees?: readonly string[] | undefined;
} & (
  | {
      readonly kind: 'poll';
      readonly options: readonly string[];
      readonly picks?: number | undefined;
    }
  | {
      readonly kind: 'sum';
      /** Bounds are decimals such as "-1000.00", which also set the column's decimal places. */
      readonly columns: readonly { name: string; low: string; high: string }[];
      readonly groups?: readonly string[] | undefined;
      readonly maxRows?: number | undefined;
    }
);

export interface NewTally {
  readonly file: File;
  readonly tally: TallyFacts;
  /** The end of the one link, if anyone may enter. */
  readonly fragment?: string | undefined;
  readonly invitations: readonly PersonalLink[];
}

function trimmed(names: readonly string[]): string[] {
  return names.map((name) => name.trim());
}

function definitionOf(spec: TallySpec): Definition {
  const rules = { title: spec.title.trim(), minimum: spec.minimum, strict: spec.strict ?? false };
  if (spec.kind === 'poll') {
    return { kind: 'poll', ...rules, options: trimmed(spec.options), picks: spec.picks ?? 1 };
  }
  return {
    kind: 'sum',
    ...rules,
    columns: spec.columns.map(({ name, low, high }) => columnOf(name.trim(), low, high)),
    groups: trimmed(spec.groups ?? []),
    maxRows: spec.maxRows ?? DEFAULT_MAX_ROWS,
  };
}

export async function defineTally(keyFile: Source, spec: TallySpec): Promise<NewTally> {
  const definition = definitionOf(spec);
  checkDefinition(definition);
  if (definition.kind === 'sum') checkLayout(definition);
  const header = headerOf(await loadKey(keyFile));
  const names = spec.invitees && trimmed(spec.invitees);
  const { tally, passes } = await createTally(header, definition, names);
  return {
    file: tallyFile(tally),
    tally: tallyFacts(tally),
    fragment: names ? undefined : fragmentFor(tally),
    invitations: passes.map((pass) => ({ name: pass.name, fragment: fragmentFor(tally, pass) })),
  };
}
