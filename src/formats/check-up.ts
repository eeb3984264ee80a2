import * as z from 'zod/mini';
import {
  CHECK_UP_NONCE_BYTES,
  type CheckUp,
  type CheckUpAnswer,
} from '../ceremony/custody/check-up.ts';
import { bytes } from './fields.ts';
import { byKid, defineFormat, type Format } from './format.ts';
import { decryptionShareFields, partFields } from './numbers.ts';

const MAX_BYTES = 2 ** 16;

export const checkUpFormat: Format<CheckUp> = defineFormat({
  kind: 'check-up',
  noun: 'check-up',
  maxBytes: MAX_BYTES,
  schema: z.strictObject({
    kid: partFields.kid,
    epoch: partFields.epoch,
    date: z.iso.date(),
    nonce: bytes(CHECK_UP_NONCE_BYTES),
  }),
  ...byKid<CheckUp>(),
});

export const checkUpAnswerFormat: Format<CheckUpAnswer> = defineFormat({
  kind: 'check-up-answer',
  noun: 'check-up answer',
  maxBytes: MAX_BYTES,
  schema: z.strictObject({ ...partFields, proof: decryptionShareFields.proof }),
  ...byKid<CheckUpAnswer>(),
});

export const CHECK_UP_FORMATS = {
  'check-up': checkUpFormat,
  'check-up-answer': checkUpAnswerFormat,
} as const;
