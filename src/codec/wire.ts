import { decode, encode } from '@msgpack/msgpack';
import * as z from 'zod/mini';

/** The most that one message between peers may hold. An honest ceremony stays under 1 MiB. */
export const MAX_MESSAGE_BYTES = 16 * 2 ** 20;

const MAX_LIST_LENGTH = 4096;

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
  if (bytes.length > MAX_MESSAGE_BYTES) return undefined;
  try {
    const limits = { maxArrayLength: MAX_LIST_LENGTH, maxMapLength: 32, maxExtLength: 0 };
    return schema.safeParse(decode(bytes, limits)).data;
  } catch {
    return undefined;
  }
}
