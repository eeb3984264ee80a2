import * as z from 'zod/mini';
import {
  type Evidence,
  MAX_MESSAGES,
  MAX_ROUND,
  REPLAY_VERSION,
} from '../ceremony/blame/evidence.ts';
import { type Blame, checkEvidence } from '../ceremony/blame/judge.ts';
import { ceremonyId } from '../ceremony/opening.ts';
import { toHex } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { withNames } from '../codec/failure.ts';
import { listed } from '../codec/text.ts';
import { safetyWords } from '../identity/comparing.ts';
import { holderLabel } from '../identity/roster.ts';
import { SIGNATURE_BYTES } from '../identity/signing.ts';
import {
  AIMS,
  checkTerms,
  DEFAULT_TEST,
  MAX_MESH_PARTIES,
  TEST_NAMES,
  termsHash,
} from '../keys/terms.ts';
import type { Engine } from '../math/engine.ts';
import { SEED_BYTES } from '../math/rng.ts';
import { describeFailure } from '../wording/failures.ts';
import { bytes, count, hashField, list } from './fields.ts';
import { defineFormat, type Format } from './format.ts';
import { formatJson } from './json.ts';
import { CEREMONY_FIELDS, CHAIN_FIELDS } from './keys.ts';

const holder = count(1, MAX_MESH_PARTIES);
const round = count(0, MAX_ROUND);
const hashes = list(hashField, 1, MAX_MESH_PARTIES);
const signature = bytes(SIGNATURE_BYTES);
const messages = list(
  z.strictObject({ from: holder, heard: hashField, head: hashField, signature }),
  0,
  MAX_MESSAGES,
);

export const evidenceFormat: Format<Evidence> = defineFormat({
  kind: 'evidence',
  noun: 'file of evidence',
  version: 1,
  maxBytes: 2 ** 20,
  schema: z.strictObject({
    replay: count(1, 2 ** 16),
    terms: z.strictObject({
      holders: CEREMONY_FIELDS.holders,
      threshold: count(1, 2 ** 16),
      bits: count(1, 2 ** 16),
      purpose: z.enum(AIMS),
      multiplier: CEREMONY_FIELDS.multiplier,
      test: z.enum(TEST_NAMES),
      audit: z.optional(count(1, 2 ** 16)),
      rehearsal: z.boolean(),
    }),
    attempt: CHAIN_FIELDS.attempt,
    start: z.strictObject({ ceremony: hashField, round, heads: hashes }),
    commitments: hashes,
    nonces: hashes,
    messages,
    testimonies: list(
      z.strictObject({
        holder,
        seed: bytes(SEED_BYTES),
        alarm: z.boolean(),
        round,
        messages,
        signature,
      }),
      0,
      MAX_MESH_PARTIES,
    ),
  }),
  fromFields({ replay, terms: { holders, ...terms }, ...same }): Evidence {
    if (replay !== REPLAY_VERSION) {
      throw new KeymootError(
        'This evidence is about a ceremony of another version of Keymoot, and only that version can replay it.',
      );
    }
    return { ...same, terms: { ...terms, roster: holders, parties: holders.length } };
  },
  toFields({ terms, ...same }: Evidence) {
    const {
      roster,
      threshold,
      bits,
      purpose,
      multiplier,
      test = DEFAULT_TEST,
      audit,
      rehearsal,
    } = terms;
    return {
      ...same,
      replay: REPLAY_VERSION,
      terms: { holders: roster, threshold, bits, purpose, multiplier, test, audit, rehearsal },
    };
  },
});

export function evidenceText({ evidence }: Blame): { name: string; text: string } {
  const code = toHex(ceremonyId(evidence.terms, evidence).subarray(0, 4));
  return { name: `evidence-${code}.json`, text: formatJson(evidenceFormat.write(evidence)) };
}

interface Description {
  readonly title: string;
  readonly secrecy: string;
  readonly use: string;
  readonly checked: readonly string[];
  readonly unchecked: string;
}

/** Reaches the verdict afresh. The file states none, so there is none to forge. */
export async function examineEvidence(engine: Engine, evidence: Evidence): Promise<Description> {
  const { terms } = evidence;
  checkTerms(terms);
  const { culprit, failure, evidence: proof } = await checkEvidence(engine, evidence);
  const { testimonies } = proof;
  // Only a testimony signs the terms.
  const bindsTerms = testimonies.length > 0;
  const replayed = testimonies.length === terms.parties;
  return {
    title: `Evidence against ${holderLabel(terms.roster, culprit)}`,
    secrecy: 'It is not secret: any seeds in it belong to a key that was abandoned.',
    use: 'Show it to anyone who asks why that holder was left out.',
    checked: [
      ...(bindsTerms
        ? [`The ceremony was among ${listed(terms.roster.map(({ name }) => name))}.`]
        : []),
      ...(replayed
        ? ['Every holder opened their seed, and the ceremony was replayed from them.']
        : []),
      `${describeFailure(withNames(failure, terms.roster))} Their own signature shows it.`,
    ],
    unchecked:
      (bindsTerms
        ? ''
        : 'It shows only that this signing key signed two messages, and not in which ceremony. ') +
      'It does not show intent: a faulty computer can do the same. Anyone can sign under any names, ' +
      `so confirm with a holder that the safety words were: ${safetyWords(termsHash(terms)).join(' ')}.`,
  };
}
