import * as z from 'zod/mini';
import { bigintToBytes, bytesToBigint, fromBase64url, toBase64url } from '../codec/bytes.ts';
import { HASH_BYTES } from '../codec/hash.ts';
import { bytesSchema, countSchema } from '../codec/wire.ts';

/** Enough for a share of the largest key after many reshares, and still instant to parse. */
const MAX_DIGITS = 20_000;

/** The most ciphertexts that one file may hold. */
export const MAX_VALUES = 20_000;

/** The most numbers that they may hold between them. */
export const MAX_PACKED_VALUES = 1_000_000;

/** A field whose value is `T` in the program and `Stored` in the file. */
export type Field<T, Stored = string> = z.ZodMiniType<T, Stored>;

function decimalField(pattern: RegExp): Field<bigint> {
  return z.codec(z.string().check(z.maxLength(MAX_DIGITS), z.regex(pattern)), z.bigint(), {
    decode: (text) => BigInt(text),
    encode: (value) => value.toString(),
  });
}

export const natural = decimalField(/^(0|[1-9]\d*)$/);
export const integer = decimalField(/^(0|-?[1-9]\d*)$/);

const base64url = z.string().check(
  z.maxLength(MAX_DIGITS),
  z.refine((text) => text.length <= MAX_DIGITS && fromBase64url(text) !== undefined),
);

export function bytes(length?: number): Field<Uint8Array> {
  return z.codec(base64url, bytesSchema(length) as z.ZodMiniType<Uint8Array, Uint8Array>, {
    decode: (text) => fromBase64url(text) as Uint8Array,
    encode: toBase64url,
  });
}

const packing = {
  decode: (text: string): bigint => bytesToBigint(fromBase64url(text) ?? new Uint8Array()),
  encode: (value: bigint): string => toBase64url(bigintToBytes(value)),
};

/** A big-endian number in base64url, as python-paillier writes a modulus. It has one spelling. */
export const packedNatural: Field<bigint> = z.codec(
  base64url.check(
    z.refine((text) => text.length <= MAX_DIGITS && packing.encode(packing.decode(text)) === text),
  ),
  z.bigint(),
  packing,
);

/** The same from another tool, which may write leading zero bytes. */
export const looselyPackedNatural: Field<bigint> = z.codec(base64url, z.bigint(), packing);

export const hashField = bytes(HASH_BYTES);

export const keyIdField = z.string().check(z.regex(/^[\w-]{22}$/));

export const count = countSchema as (min: number, max: number) => Field<number, number>;

/** The length is checked first, so that a huge list is refused without reading its items. */
export function list<T, Stored>(
  item: Field<T, Stored>,
  min: number,
  max: number,
): Field<readonly T[], unknown> {
  const sized = z.custom<Stored[]>(
    (value) => Array.isArray(value) && value.length >= min && value.length <= max,
  );
  return z.pipe(sized, z.array(item)) as Field<readonly T[], unknown>;
}

/** In an earlier version, a field that only a later one has. */
export const absent = z.optional(z.never());
