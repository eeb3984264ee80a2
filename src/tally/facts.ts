import { toBase64url } from '../codec/bytes.ts';
import { listed, plural } from '../codec/text.ts';
import { readableCode } from '../identity/comparing.ts';
import type { KeyFacts } from '../keys/facts.ts';
import { fingerprint, type GroupKey, type KeyHeader } from '../keys/group-key.ts';
import { traitsOf } from '../keys/purposes.ts';
import { bitLength } from '../math/integers.ts';
import { keyId } from '../paillier/public-key.ts';
import { boundsText } from './decimals.ts';
import { type Definition, hasGroups } from './definition.ts';
import { receiptCode } from './entry.ts';
import type { Judged } from './judge.ts';
import { entryCapacity, type Pass, type Tally, tallyId, type WholeTally } from './tally.ts';

/** What a screen says about a tally. Nothing here is secret. */
export interface TallyFacts {
  readonly id: string;
  /** The start of the id, for people to compare. */
  readonly code: string;
  readonly definition: Definition;
  readonly key: Pick<
    KeyFacts,
    'id' | 'fingerprint' | 'bits' | 'holders' | 'threshold' | 'purpose' | 'rehearsal'
  >;
  /** How many are invited, or 0 if anyone with the link may enter. */
  readonly invited: number;
  /** Their names, which a link does not carry. */
  readonly invitees?: readonly string[] | undefined;
  /** Whose personal link this is. */
  readonly me?: string | undefined;
  /** The most entries that it can close with. */
  readonly capacity: number;
  /** What the holders will reveal, in a sentence or two. */
  readonly reveals: string;
  readonly warnings: readonly string[];
}

export interface EntryFacts {
  /** The same for every entry by one person in one tally. */
  readonly author: string;
  readonly name: string;
  /** When it was made, by its author's clock, in milliseconds since 1970. */
  readonly sequence: number;
  readonly receipt: string;
}

const OPEN_WARNING =
  "Anyone with the link can enter, under any name and any number of times. Made-up entries can sway the result, and can fill the minimum so that the total gives away a real person's entry.";

const GENERAL_KEY_WARNING =
  "This key was made for any numbers, so its holders could be tricked into opening one person's entry. A key made for polls and sums only rules that out.";

export function tallyCode(id: Uint8Array): string {
  return readableCode(id, 4);
}

function whatIsRevealed(definition: Definition): string {
  const when = `Once at least ${definition.minimum} have entered, the holders can reveal who entered`;
  if (definition.kind === 'poll') {
    return `${when}, the number of votes for each option and the number of abstentions.`;
  }
  const columns = listed(definition.columns.map((column) => `"${column.name}"`));
  const totals = `the number of rows and the total of ${columns}`;
  if (!hasGroups(definition)) return `${when}, ${totals}.`;
  return `${when} and how many of them have rows in each group. For each group with at least ${definition.minimum}, they then reveal ${totals}.`;
}

/** What a tally asks, as it was understood: each heading with its items. */
export function askedRows(definition: Definition): [label: string, items: readonly string[]][] {
  if (definition.kind === 'poll') {
    return [
      ['Options', definition.options],
      ['Each voter picks', [`up to ${definition.picks}`]],
    ];
  }
  const { columns, groups, maxRows } = definition;
  const rows: ReturnType<typeof askedRows> = [
    ['Columns', columns.map((column) => `${column.name}: ${boundsText(column)}`)],
    ['Groups', groups],
    ['Each entry has', [`up to ${plural(maxRows, 'row')}`]],
  ];
  return rows.filter(([, items]) => items.length > 0);
}

/** With a later `key` than the tally's own, it names those who hold that. */
export function tallyFacts(
  tally: Tally | WholeTally,
  pass?: Pass,
  key: KeyHeader | GroupKey = tally.key,
): TallyFacts {
  const { definition, invited } = tally;
  const { threshold, purpose, rehearsal } = key;
  const id = tallyId(tally);
  return {
    id: toBase64url(id),
    code: tallyCode(id),
    definition,
    key: {
      id: keyId(key),
      fingerprint: fingerprint(key),
      bits: bitLength(key.n),
      holders: key.roster.map((holder) => holder.name),
      threshold,
      purpose,
      rehearsal,
    },
    invited,
    invitees: 'invitees' in tally ? tally.invitees.map((invitee) => invitee.name) : undefined,
    me: pass?.name,
    capacity: entryCapacity(tally),
    reveals: whatIsRevealed(definition),
    warnings: [
      ...(invited === 0 ? [OPEN_WARNING] : []),
      ...(traitsOf({ purpose }).decrypts === 'numbers' ? [GENERAL_KEY_WARNING] : []),
    ],
  };
}

export function entryFacts({ entry, hash }: Judged): EntryFacts {
  const { author, name, sequence } = entry;
  return { author: toBase64url(author), name, sequence, receipt: receiptCode(hash) };
}
