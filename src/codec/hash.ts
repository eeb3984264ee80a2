import { sha256 } from '@noble/hashes/sha2.js';
import { shake256 } from '@noble/hashes/sha3.js';
import { bigintToBytes, unshared, utf8ToBytes } from './bytes.ts';

export const HASH_BYTES = 32;

export type Hashable = Uint8Array | string | number | bigint | boolean | readonly Hashable[];

interface Sink {
  update(bytes: Uint8Array): unknown;
}

/** Writes a type letter, a 32-bit length and the content, so that no two values share bytes. */
function absorb(sink: Sink, value: Hashable): void {
  const head = (type: string, length: number): void => {
    sink.update(
      Uint8Array.of(type.charCodeAt(0), length >>> 24, length >>> 16, length >>> 8, length),
    );
  };
  const leaf = (type: string, bytes: Uint8Array): void => {
    head(type, bytes.length);
    sink.update(bytes);
  };
  if (value instanceof Uint8Array) {
    leaf('b', value);
  } else if (typeof value === 'string') {
    leaf('s', utf8ToBytes(value));
  } else if (typeof value === 'object') {
    head('l', value.length);
    for (const item of value) absorb(sink, item);
  } else {
    const integer = BigInt(value);
    leaf(integer < 0n ? '-' : '+', bigintToBytes(integer < 0n ? -integer : integer));
  }
}

/** SHA-256 of the parts, under a domain that names this one use. */
export function hash(domain: string, ...parts: Hashable[]): Uint8Array {
  const state = sha256.create();
  absorb(state, [`keymoot/${domain}`, ...parts]);
  return state.digest();
}

/** As `hash`, but `length` bytes of SHAKE256. */
export function expand(length: number, domain: string, ...parts: Hashable[]): Uint8Array {
  const state = shake256.create({ dkLen: length });
  absorb(state, [`keymoot/${domain}`, ...parts]);
  return state.digest();
}

const LARGE_BYTES = 2 ** 20;
let lastLarge: Promise<unknown> = Promise.resolve();

/** Plain SHA-256 at native speed, for message bodies. The digest goes on into a `hash`. */
export async function digest(bytes: Uint8Array): Promise<Uint8Array> {
  const start = (): Promise<ArrayBuffer> => crypto.subtle.digest('SHA-256', unshared(bytes));
  if (bytes.length < LARGE_BYTES) return new Uint8Array(await start());
  // WebCrypto copies its input, so a whole round's large bodies must not start at once.
  const result = lastLarge.then(start, start);
  lastLarge = result;
  return new Uint8Array(await result);
}
