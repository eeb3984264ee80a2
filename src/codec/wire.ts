import { decode, encode } from '@msgpack/msgpack';
import * as z from 'zod/mini';

/** The most that one message between peers may hold. */
export const MAX_MESSAGE_BYTES = 16 * 2 ** 20;

const MAX_LIST_LENGTH = 4096;
/** Over all the lists and maps of one message, however they nest. */
const MAX_ITEMS = 4 * MAX_LIST_LENGTH;

export function bytesSchema(length?: number): z.ZodMiniType<Uint8Array> {
  return z.custom<Uint8Array>(
    (value) => value instanceof Uint8Array && (length === undefined || value.length === length),
  );
}

export function countSchema(min: number, max: number): z.ZodMiniType<number> {
  return z.int().check(z.minimum(min), z.maximum(max));
}

export function encodeMessage(message: unknown): Uint8Array {
  return encode(message, { ignoreUndefined: true });
}

/** Reads MessagePack from a peer. Gives nothing unless it is within the limits and fits the schema. */
export function decodeMessage<T>(schema: z.ZodMiniType<T>, bytes: Uint8Array): T | undefined {
  if (bytes.length > MAX_MESSAGE_BYTES || !hasFewItems(bytes)) return undefined;
  try {
    const limits = { maxArrayLength: MAX_LIST_LENGTH, maxMapLength: 32, maxExtLength: 0 };
    return schema.safeParse(decode(bytes, limits)).data;
  } catch {
    return undefined;
  }
}

/**
 * Walks the headers without building anything. The decoder reserves room for a list as soon as it
 * reads the length, so a few kilobytes of nested lists would otherwise take gigabytes.
 */
function hasFewItems(bytes: Uint8Array): boolean {
  let position = 0;
  const read = (width: number): number => {
    position += width;
    return bytes.subarray(position - width, position).reduce((n, byte) => n * 256 + byte, 0);
  };
  let items = 1;
  for (let seen = 0; seen < items; seen++) {
    if (items > MAX_ITEMS || position >= bytes.length) return false;
    const type = read(1);
    const from = (first: number, last: number): boolean => type >= first && type <= last;
    let content = 0;
    if (from(0x80, 0x8f)) items += 2 * (type - 0x80); // fixmap
    if (from(0x90, 0x9f)) items += type - 0x90; // fixarray
    if (from(0xdc, 0xdd)) items += read(2 << (type - 0xdc)); // array
    if (from(0xde, 0xdf)) items += 2 * read(2 << (type - 0xde)); // map
    if (from(0xa0, 0xbf)) content = type - 0xa0; // fixstr
    if (from(0xd9, 0xdb)) content = read(1 << (type - 0xd9)); // str
    if (from(0xc4, 0xc6)) content = read(1 << (type - 0xc4)); // bin
    if (from(0xca, 0xcb)) content = 4 << (type - 0xca); // float
    if (from(0xcc, 0xd3)) content = 1 << (type % 4); // uint and int
    if (from(0xc7, 0xc9) || from(0xd4, 0xd8)) return false; // ext
    position += content;
  }
  return position === bytes.length;
}
