/** What a holder and the hub put in their envelopes, and what each of them signs. */
import * as z from 'zod/mini';
import { bigintToBytes, concatBytes } from '../../codec/bytes.ts';
import { digest, hash } from '../../codec/hash.ts';
import { packResidues, type Residues } from '../../codec/residues.ts';
import { bytesSchema, countSchema, decodeMessage, encodeMessage } from '../../codec/wire.ts';
import { couldPassForSignature } from '../../identity/lenient.ts';
import { SIGNATURE_BYTES, type Signer, verifySignature } from '../../identity/signing.ts';
import type { Delivery, Reduction } from '../channel.ts';
import { packWords, type Words } from '../words.ts';

/** Well above the square of the largest key's modulus. */
const MAX_MODULUS_BYTES = 4096;
export const MAX_TERMS = 2 ** 20;

const contributionSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.enum(['broadcast', 'private']), letters: z.array(bytesSchema()) }),
  z.strictObject({
    kind: z.enum(['sum', 'product']),
    shape: z.array(
      z.tuple([
        bytesSchema().check(z.refine(({ length }) => length <= MAX_MODULUS_BYTES)),
        countSchema(0, MAX_TERMS),
      ]),
    ),
    terms: bytesSchema(),
  }),
  z.strictObject({
    kind: z.literal('words'),
    moduli: z.array(countSchema(2 ** 16, 2 ** 31)).check(z.minLength(1)),
    terms: bytesSchema(),
  }),
]);

/** A holder's part in one round. It says all that the hub needs, so the hub follows no script. */
export type RoundInput = z.infer<typeof contributionSchema>;

export type TermsInput = Extract<RoundInput, { terms: Uint8Array }>;

type FormOf<Input> = Input extends TermsInput ? Omit<Input, 'terms'> & { length: number } : never;

/** What must be the same in all the terms of a round. */
export type TermsForm = FormOf<TermsInput>;

/** It has no view into the frame. */
export function formOf({ terms: { length }, ...rest }: TermsInput): TermsForm {
  if (rest.kind === 'words') return { ...rest, length };
  const { kind, shape } = rest;
  return { kind, shape: shape.map(([modulus, count]) => [new Uint8Array(modulus), count]), length };
}

export function termsInput(kind: Reduction, vectors: readonly Residues[]): TermsInput {
  return {
    kind,
    shape: vectors.map(({ modulus, values }) => [bigintToBytes(modulus), values.length]),
    terms: packResidues(vectors),
  };
}

export function wordsInput(words: Words): TermsInput {
  return { kind: 'words', moduli: [...words.moduli], terms: packWords(words) };
}

/** What a holder signs of its `body`. Letters go in without their signatures, which no replay could make. */
export async function inputDigest(
  input: RoundInput | undefined,
  body: Uint8Array,
): Promise<Uint8Array> {
  // Set apart, or the bytes that `lettersDigest` hashes would be a malformed body with the due digest.
  if (!input) return hash('unreadable contribution', await digest(body));
  if ('terms' in input) return digest(body);
  return lettersDigest(input.kind, input.letters.map(letterBody));
}

export function lettersDigest(kind: Delivery, contents: Uint8Array[]): Promise<Uint8Array> {
  return digest(encodeMessage({ kind, contents }));
}

const replySchema = z.strictObject({ common: z.array(bytesSchema()), own: z.array(bytesSchema()) });

/** The hub's answer: what goes to everyone, and into the transcript, and what goes to one holder. */
export type Reply = z.infer<typeof replySchema>;

export function readRoundInput(bytes: Uint8Array): RoundInput | undefined {
  return decodeMessage(contributionSchema, bytes);
}

export function readReply(bytes: Uint8Array): Reply | undefined {
  return decodeMessage(replySchema, bytes);
}

/** The hub's chain is the transcript's only one, so it stands first. */
export const HUB_CHAIN = 1;

/** What a sender signs. The roles are kept apart because one person may play both. */
export function signedHead(role: 'holder' | 'hub', head: Uint8Array): Uint8Array {
  return hash(`${role} in a star`, head);
}

export async function commonDigest(common: readonly Uint8Array[]): Promise<Uint8Array> {
  return hash('relayed', await Promise.all(common.map(digest)));
}

/** The common part of a private round has this for each holder, so the chain fixes all that anyone heard. */
export async function ownDigest(own: readonly Uint8Array[]): Promise<Uint8Array> {
  return hash('private letters', await Promise.all(own.map(digest)));
}

/** The `to` of a broadcast. */
export const EVERYONE = 0;

/** All that a relayed message is bound to. `previous` stands for every earlier round. */
export interface LetterAddress {
  readonly ceremony: Uint8Array;
  readonly attempt: number;
  readonly previous: Uint8Array;
  readonly tag: string;
  readonly from: number;
  readonly to: number;
}

export async function letterHash(address: LetterAddress, body: Uint8Array): Promise<Uint8Array> {
  const { ceremony, attempt, previous, tag, from, to } = address;
  return hash('letter', ceremony, attempt, previous, tag, from, to, await digest(body));
}

/** A letter is a message that the hub passes on unchanged: a signature, and then the body. */
export async function writeLetter(
  signer: Signer,
  address: LetterAddress,
  body: Uint8Array,
): Promise<Uint8Array> {
  return concatBytes(await signer.sign(await letterHash(address, body)), body);
}

export function letterBody(letter: Uint8Array): Uint8Array {
  return letter.subarray(SIGNATURE_BYTES);
}

/**
 * Gives the body, if the letter was signed for just this address. A signature that any browser takes is
 * taken by all, or its sender could have the hub pass on a letter for which a holder then blames the hub.
 */
export async function openLetter(
  signingKey: Uint8Array,
  address: LetterAddress,
  letter: Uint8Array,
): Promise<Uint8Array | undefined> {
  const [signature, body] = [letter.subarray(0, SIGNATURE_BYTES), letterBody(letter)];
  const message = await letterHash(address, body);
  const isSigned =
    (await verifySignature(signingKey, message, signature)) ||
    couldPassForSignature(signingKey, message, signature);
  return isSigned ? body : undefined;
}
