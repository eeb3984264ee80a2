import * as z from 'zod/mini';
import { fromBase64url, toBase64url } from '../../codec/bytes.ts';
import { isPlainText } from '../../codec/text.ts';
import { bytesSchema } from '../../codec/wire.ts';
import { nameSchema } from '../../identity/roster.ts';
import { SIGNATURE_BYTES, SIGNING_KEY_BYTES } from '../../identity/signing.ts';
import { KEY_PURPOSES } from '../../keys/purposes.ts';
import { MAX_PARTIES } from '../../keys/terms.ts';
import {
  MAX_COLUMNS,
  MAX_ENTRIES,
  MAX_GROUPS,
  MAX_LABEL_LENGTH,
  MAX_OPTIONS,
  MAX_TITLE_LENGTH,
} from '../../tally/definition.ts';
import { MAX_ENTRY_BYTES } from '../../tally/tally.ts';
import { bytes, count, type Field, hashField, integer, list, packedNatural } from '../fields.ts';

export function plainText(maxLength: number): Field<string> {
  return z.string().check(
    z.maxLength(maxLength),
    z.refine((text) => text.trim() !== '' && isPlainText(text)),
  );
}

/** Bytes by the megabyte, which are decoded once only. */
export const blob: Field<Uint8Array> = z.codec(
  z.string().check(z.maxLength(Math.ceil((MAX_ENTRY_BYTES * 4) / 3))),
  bytesSchema() as z.ZodMiniType<Uint8Array, Uint8Array>,
  { decode: (text) => fromBase64url(text) as Uint8Array, encode: toBase64url },
);

const label = plainText(MAX_LABEL_LENGTH);
/** `checkDefinition` narrows these, and says what the limit is. */
const whole = count(0, Number.MAX_SAFE_INTEGER);
const rules = { title: plainText(MAX_TITLE_LENGTH), minimum: whole, strict: z.boolean() };

export const definitionField = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('poll'),
    ...rules,
    options: list(label, 0, MAX_OPTIONS),
    picks: whole,
  }),
  z.strictObject({
    kind: z.literal('sum'),
    ...rules,
    columns: list(
      z.strictObject({ name: label, low: integer, high: integer, places: whole }),
      0,
      MAX_COLUMNS,
    ),
    groups: list(label, 0, MAX_GROUPS),
    maxRows: whole,
  }),
]);

export const headerField = z.strictObject({
  n: packedNatural,
  roster: list(
    z.strictObject({ name: nameSchema, signingKey: bytes(SIGNING_KEY_BYTES) }),
    1,
    MAX_PARTIES,
  ),
  threshold: count(1, 2 ** 16),
  purpose: z.enum(KEY_PURPOSES),
  epoch: count(0, 2 ** 16),
  rehearsal: z.boolean(),
  body: hashField,
  signatures: list(bytes(SIGNATURE_BYTES), 0, MAX_PARTIES),
});

const figure = z.string().check(z.regex(/^-?\d{1,60}(\.\d{1,20})?$/));
const entries = count(0, MAX_ENTRIES);

export const resultField = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('poll'),
    count: entries,
    abstentions: entries,
    totals: list(z.strictObject({ name: label, total: figure }), 0, MAX_OPTIONS),
  }),
  z.strictObject({
    kind: z.literal('sum'),
    count: entries,
    groups: list(
      z.strictObject({
        name: z.optional(label),
        count: entries,
        rows: z.optional(whole),
        totals: z.optional(
          list(z.strictObject({ name: label, total: figure, mean: figure }), 0, MAX_COLUMNS),
        ),
      }),
      0,
      MAX_GROUPS,
    ),
  }),
]);
