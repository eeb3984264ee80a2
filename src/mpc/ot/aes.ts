// WebCrypto's AES runs in hardware, but only a call for many blocks at once is worth its overhead.
// Words are in the machine's byte order, which is little-endian wherever a browser runs.
import { unshared } from '../../codec/bytes.ts';

export const BLOCK_WORDS = 4;
const BLOCK_BYTES = 16;

export type StreamKey = Awaited<ReturnType<typeof crypto.subtle.importKey>>;

export function streamKey(seed: Uint8Array): Promise<StreamKey> {
  return crypto.subtle.importKey('raw', unshared(seed), 'AES-CTR', false, ['encrypt']);
}

/** The words XOR the key's AES-CTR stream number `nonce`. */
export async function xorStream(
  key: StreamKey,
  nonce: number,
  words: Uint32Array<ArrayBuffer>,
): Promise<Uint32Array<ArrayBuffer>> {
  const counter = new Uint8Array(BLOCK_BYTES);
  new DataView(counter.buffer).setBigUint64(0, BigInt(nonce));
  const mode = { name: 'AES-CTR', counter, length: 64 };
  return new Uint32Array(await crypto.subtle.encrypt(mode, key, words));
}

/** Room for `count` blocks, and for the two that `hashBlocks` appends. */
export function blocksToHash(count: number): Uint32Array<ArrayBuffer> {
  return new Uint32Array((count + 2) * BLOCK_WORDS);
}

/**
 * π(x) ⊕ x for each block, where π is AES-128 decryption under a public key. That is correlation
 * robust if π is a random permutation (Guo, Katz, Wang and Yu).
 *
 * WebCrypto has no ECB mode, but CBC decryption gives π(xᵢ) ⊕ xᵢ₋₁, and runs as fast.
 */
export async function hashBlocks(
  publicKey: Uint8Array,
  blocks: Uint32Array<ArrayBuffer>,
): Promise<Uint32Array> {
  const raw = unshared(publicKey.subarray(0, BLOCK_BYTES));
  const key = await crypto.subtle.importKey('raw', raw, 'AES-CBC', false, ['encrypt', 'decrypt']);
  const mode = { name: 'AES-CBC', iv: new Uint8Array(BLOCK_BYTES) };
  // Decryption insists on padding: a zero block and then the encryption of nothing supply it.
  const length = blocks.length - 2 * BLOCK_WORDS;
  const padding = new Uint32Array(await crypto.subtle.encrypt(mode, key, new Uint8Array(0)));
  blocks.fill(0, length).set(padding, length + BLOCK_WORDS);

  const hashes = new Int32Array(await crypto.subtle.decrypt(mode, key, blocks), 0, length);
  const x = new Int32Array(blocks.buffer);
  for (let i = 0; i < length; i++) {
    const before = i < BLOCK_WORDS ? 0 : (x[i - BLOCK_WORDS] as number);
    hashes[i] = (hashes[i] as number) ^ before ^ (x[i] as number);
  }
  return new Uint32Array(hashes.buffer, 0, length);
}
