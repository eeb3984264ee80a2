import { KeymootError } from '../../codec/error.ts';
import { at } from '../../codec/lists.ts';
import { type Source, withFileName } from '../../codec/source.ts';
import { loadKey } from '../../formats/load.ts';
import { fragmentFor } from '../../formats/tally/links.ts';
import { tallyFile } from '../../formats/tally/saving.ts';
import { headerOf } from '../../keys/group-key.ts';
import { traitsOf } from '../../keys/purposes.ts';
import { checkLayout } from '../../sheets/headers.ts';
import { type Invitee, namedApart, type PersonalLink } from '../../sheets/invitees/invitations.ts';
import { columnFromBounds } from '../../tally/decimals.ts';
import { checkDefinition, DEFAULT_MAX_ROWS, type Definition } from '../../tally/definition.ts';
import { type TallyFacts, tallyFacts } from '../../tally/facts.ts';
import { createTally } from '../../tally/tally.ts';

/** A tally as its organiser types it. */
export type TallySpec = {
  readonly title: string;
  readonly minimum: number;
  readonly strict?: boolean | undefined;
  readonly invitees?: readonly (string | Invitee)[] | undefined;
  /** In place of invitees: anyone who has the link may enter, any number of times. */
  readonly open?: boolean | undefined;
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

const GENERAL_KEY =
  'This key is for any numbers, so its holders could be tricked into opening one entry: make a key for polls and sums, in the app or with "--purpose tallies".';

function checkAudience({ invitees, open }: TallySpec): void {
  if (invitees && open) throw new KeymootError('A tally is open or has invitees, not both.');
  if (!invitees && open !== true) {
    throw new KeymootError(
      'Give "invitees", or "open: true" to let anyone with the link enter any number of times.',
    );
  }
}

function trimmed(names: readonly string[]): string[] {
  return names.map((name) => name.trim());
}

function inviteeOf(given: string | Invitee): Invitee {
  if (typeof given === 'string') return { name: given.trim() };
  return { name: given.name.trim(), email: given.email?.trim() };
}

function definitionOf(spec: TallySpec): Definition {
  const rules = { title: spec.title.trim(), minimum: spec.minimum, strict: spec.strict ?? false };
  if (spec.kind === 'poll') {
    return { kind: 'poll', ...rules, options: trimmed(spec.options), picks: spec.picks ?? 1 };
  }
  return {
    kind: 'sum',
    ...rules,
    columns: spec.columns.map(({ name, low, high }) => columnFromBounds(name.trim(), low, high)),
    groups: trimmed(spec.groups ?? []),
    maxRows: spec.maxRows ?? DEFAULT_MAX_ROWS,
  };
}

export async function defineTally(keyFile: Source, spec: TallySpec): Promise<NewTally> {
  const definition = definitionOf(spec);
  checkDefinition(definition);
  if (definition.kind === 'sum') checkLayout(definition);
  checkAudience(spec);
  const header = headerOf(await loadKey(keyFile));
  await withFileName(keyFile, async () => {
    if (traitsOf(header).decrypts !== 'tallies') throw new KeymootError(GENERAL_KEY);
  });
  const invitees = namedApart((spec.invitees ?? []).map(inviteeOf));
  const names = spec.invitees && invitees.map(({ name }) => name);
  const { tally, passes } = await createTally(header, definition, names);
  return {
    file: tallyFile(tally),
    tally: tallyFacts(tally),
    fragment: names ? undefined : fragmentFor(tally),
    invitations: passes.map((pass, i) => ({
      ...at(invitees, i),
      fragment: fragmentFor(tally, pass),
    })),
  };
}
