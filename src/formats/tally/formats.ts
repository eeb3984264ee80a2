import * as z from 'zod/mini';
import { SIGNATURE_BYTES, SIGNING_KEY_BYTES } from '../../identity/signing.ts';
import { MAX_PARTIES } from '../../keys/terms.ts';
import type { Dealer } from '../../tally/backing.ts';
import { MAX_ENTRIES, MAX_LABEL_LENGTH, MAX_TITLE_LENGTH } from '../../tally/definition.ts';
import type { Endorsement } from '../../tally/endorsement.ts';
import type { Entry } from '../../tally/entry.ts';
import type { EntryFormat } from '../../tally/entry-formats.ts';
import { MARK_BYTES } from '../../tally/similar-lists.ts';
import type { ClosedTally } from '../../tally/stages.ts';
import { NONCE_BYTES, type WholeTally, withInvitees } from '../../tally/tally.ts';
import { absent, bytes, count, hashField, keyIdField, list } from '../fields.ts';
import { asIs, defineFormat, embedded, type Format } from '../format.ts';
import { publicKeyFormat } from '../keys.ts';
import { decryptionShareFormat } from '../numbers.ts';
import { blob, definitionField, headerField, plainText, resultField } from './fields.ts';
import { organiserFormat } from './organiser.ts';

const MIB = 2 ** 20;
/** The longest list of entries, in base64 and with all that surrounds it. */
const MAX_CLOSED_BYTES = 384 * MIB;

/** More tallies than a holder will ever answer with one key. */
const MAX_NOTES = 100_000;

/** That a holder has passed their record on in a reshare, whether or not that was completed. */
export interface DealingNote extends Dealer {
  /** A short hash of the roster that was to get the key. */
  readonly to: string;
}

/** A holder's notes on their way to another device, signed by that holder. */
export interface HolderRecord {
  readonly kid: string;
  readonly signingKey: Uint8Array;
  readonly notes: readonly HolderNote[];
  /** Dealers whose records never reached this one, or do not count. Version 1 has neither list. */
  readonly missing?: readonly Dealer[] | undefined;
  readonly dealt?: readonly DealingNote[] | undefined;
  readonly signature: Uint8Array;
}

const name = plainText(MAX_LABEL_LENGTH);
const title = plainText(MAX_TITLE_LENGTH);
const signingKey = bytes(SIGNING_KEY_BYTES);
const signature = bytes(SIGNATURE_BYTES);
const parts = list(embedded(decryptionShareFormat), 0, MAX_PARTIES);

const tallySchema = z.strictObject({
  definition: definitionField,
  invitees: list(z.strictObject({ name, signingKey }), 0, MAX_ENTRIES),
  nonce: bytes(NONCE_BYTES),
  key: headerField,
});

/** A tally's version is the format of its entries. */
function tallyVersion(version: EntryFormat): {
  schema: typeof tallySchema;
  fromFields(fields: z.output<typeof tallySchema>): WholeTally;
  toFields(tally: WholeTally): z.output<typeof tallySchema>;
} {
  return {
    schema: tallySchema,
    fromFields: ({ invitees, ...tally }) =>
      withInvitees({ ...tally, entryFormat: version }, invitees),
    toFields: ({ definition, invitees, nonce, key }) => ({ definition, invitees, nonce, key }),
  };
}

export const tallyFormat: Format<WholeTally> = defineFormat({
  kind: 'tally',
  noun: 'tally',
  maxBytes: 16 * MIB,
  ...tallyVersion(2),
  earlier: [{ ...tallyVersion(1), holds: (tally: WholeTally) => tally.entryFormat === 1 }],
});

const entrySchema = z.strictObject({
  tally: hashField,
  name,
  author: signingKey,
  sequence: count(0, Number.MAX_SAFE_INTEGER),
  salt: z.optional(hashField),
  signature,
  ciphertexts: blob,
  proofs: blob,
});

export const entryFormat: Format<Entry> = defineFormat({
  kind: 'tally-entry',
  noun: 'tally entry',
  maxBytes: 48 * MIB,
  schema: entrySchema,
  ...asIs<Entry>(),
  earlier: [
    {
      ...asIs<Entry>(),
      schema: z.extend(entrySchema, { salt: absent }),
      holds: ({ salt }: Entry) => !salt,
    },
  ],
});

const receiptSchema = z.strictObject({ title, name, tally: hashField, entry: hashField });

/** What a contributor keeps. It says nothing of what they entered. */
export type Receipt = z.output<typeof receiptSchema>;

export const receiptFormat: Format<Receipt> = defineFormat({
  kind: 'tally-receipt',
  noun: 'receipt',
  maxBytes: 2 ** 16,
  schema: receiptSchema,
  ...asIs<Receipt>(),
});

export const endorsementFormat: Format<Endorsement> = defineFormat({
  kind: 'tally-endorsement',
  noun: "holder's endorsement",
  maxBytes: 2 ** 16,
  schema: z.strictObject({ index: count(1, MAX_PARTIES), list: hashField, signature }),
  ...asIs<Endorsement>(),
});

export const requestFormat: Format<ClosedTally> = defineFormat({
  kind: 'tally-request',
  noun: 'closed tally',
  maxBytes: MAX_CLOSED_BYTES,
  schema: z.strictObject({
    tally: embedded(tallyFormat),
    entries: list(embedded(entryFormat), 0, MAX_ENTRIES),
    endorsements: list(embedded(endorsementFormat), 0, MAX_PARTIES),
    firstStage: parts,
  }),
  ...asIs<ClosedTally>(),
});

const recordSchema = z.strictObject({
  result: resultField,
  request: embedded(requestFormat),
  parts,
  key: embedded(publicKeyFormat),
});

/** A finished tally, with all that is needed to check it. */
export type TallyRecord = z.output<typeof recordSchema>;

export const recordFormat: Format<TallyRecord> = defineFormat({
  kind: 'tally-record',
  noun: "tally's record",
  maxBytes: MAX_CLOSED_BYTES,
  schema: recordSchema,
  ...asIs<TallyRecord>(),
});

const marks = blob.check(
  z.refine(({ length }) => length % MARK_BYTES === 0 && length <= MARK_BYTES * MAX_ENTRIES),
);

const dealerFields = { epoch: count(0, 2 ** 16), index: count(1, MAX_PARTIES) };
const dealerField = z.strictObject(dealerFields);

const plainNoteField = z.strictObject({
  tally: hashField,
  list: hashField,
  title,
  entries: count(0, MAX_ENTRIES),
  /** `inherited` is another holder's deed, handed over in a reshare. It forbids and never permits. */
  deed: z.enum(['endorsed', 'revealed', 'inherited']),
});

export const noteField = z.extend(plainNoteField, {
  /** Version 1 has none of the rest. */
  outline: z.optional(z.strictObject({ subjects: marks, entrants: marks })),
  /** The holders whose endorsement it was revealed without, by name. */
  without: z.optional(list(name, 0, 4 * MAX_PARTIES)),
  /** Of an inherited note: the dealer whose it was, if they had only endorsed the list. */
  endorser: z.optional(dealerField),
});

/** That a holder is bound to one list of entries for a tally. */
export type HolderNote = Readonly<z.output<typeof noteField>>;

export const holderRecordFormat: Format<HolderRecord> = defineFormat({
  kind: 'holder-record',
  noun: "holder's record",
  maxBytes: 64 * MIB,
  schema: z.strictObject({
    kid: keyIdField,
    signingKey,
    notes: list(noteField, 0, MAX_NOTES),
    missing: z.optional(list(dealerField, 0, MAX_NOTES)),
    dealt: z.optional(list(z.strictObject({ ...dealerFields, to: keyIdField }), 1, MAX_NOTES)),
    signature,
  }),
  earlier: [
    {
      ...asIs<HolderRecord>(),
      schema: z.strictObject({
        kid: keyIdField,
        signingKey,
        notes: list(
          z.extend(plainNoteField, { outline: absent, without: absent, endorser: absent }),
          0,
          MAX_NOTES,
        ),
        missing: absent,
        dealt: absent,
        signature,
      }),
      holds: ({ missing, dealt, notes }: HolderRecord) =>
        !missing && !dealt && !notes.some((note) => note.outline || note.without || note.endorser),
    },
  ],
  ...asIs<HolderRecord>(),
});

export const TALLY_FORMATS = {
  tally: tallyFormat,
  'tally-entry': entryFormat,
  'tally-receipt': receiptFormat,
  'tally-endorsement': endorsementFormat,
  'tally-request': requestFormat,
  'tally-record': recordFormat,
  'holder-record': holderRecordFormat,
  'tally-organiser': organiserFormat,
} as const;
