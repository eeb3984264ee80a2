// WebCrypto's AES runs in hardware, but only a call for many blocks at once is worth its overhead.
// Words are in the machine's byte order, which is little-endian wherever a browser runs.
import { unshared } from '../../codec/bytes.ts';
import { at } from '../../codec/lists.ts';

export const BLOCK_WORDS = 4;
export const BLOCK_BYTES = 16;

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

/** Room for `count` blocks, and for the two that `permute` appends. */
export function blocksToHash(count: number): Uint32Array<ArrayBuffer> {
  return new Uint32Array((count + 2) * BLOCK_WORDS);
}

/**
 * π(x) for each block, where π is AES-128 decryption under a public key. The result has room to be
 * permuted again. WebCrypto has no ECB mode, but CBC decryption gives π(xᵢ) ⊕ xᵢ₋₁, and runs as fast.
 */
export async function permute(
  publicKey: Uint8Array,
  blocks: Uint32Array<ArrayBuffer>,
): Promise<Uint32Array<ArrayBuffer>> {
  const raw = unshared(publicKey.subarray(0, BLOCK_BYTES));
  const key = await crypto.subtle.importKey('raw', raw, 'AES-CBC', false, ['encrypt', 'decrypt']);
  const mode = { name: 'AES-CBC', iv: new Uint8Array(BLOCK_BYTES) };
  // Decryption insists on padding: a zero block and then the encryption of nothing supply it.
  const length = blocks.length - 2 * BLOCK_WORDS;
  const padding = new Uint32Array(await crypto.subtle.encrypt(mode, key, new Uint8Array(0)));
  blocks.fill(0, length).set(padding, length + BLOCK_WORDS);

  const chained = new Int32Array(await crypto.subtle.decrypt(mode, key, blocks), 0, length);
  const [x, images] = [new Int32Array(blocks.buffer), new Int32Array(blocks.length)];
  images.set(chained.subarray(0, BLOCK_WORDS));
  for (let i = BLOCK_WORDS; i < length; i++) {
    images[i] = (chained[i] as number) ^ (x[i - BLOCK_WORDS] as number);
  }
  return new Uint32Array(images.buffer);
}

/**
 * π(π(x) ⊕ i) ⊕ π(x) for the block x at each place i (Guo, Katz, Wang and Yu). With the place in it,
 * a receiver gains nothing by making two rows equal.
 */
export async function hashBlocks(
  publicKey: Uint8Array,
  blocks: Uint32Array<ArrayBuffer>,
): Promise<Uint32Array> {
  const count = blocks.length / BLOCK_WORDS - 2;
  const tweaked = await permute(publicKey, blocks);
  const tweak = (words: Uint32Array): Uint32Array => {
    for (let i = 0; i < count; i++) words[i * BLOCK_WORDS] = (words[i * BLOCK_WORDS] as number) ^ i;
    return words;
  };
  tweak(tweaked);
  const hashes = (await permute(publicKey, tweaked)).subarray(0, count * BLOCK_WORDS);
  return tweak(xorInto(hashes, tweaked));
}

/** XORs as many words of `other` into `words`, and gives those. */
export function xorInto<T extends Uint32Array>(words: T, other: Uint32Array): T {
  for (let i = 0; i < words.length; i++) words[i] = (words[i] as number) ^ (other[i] as number);
  return words;
}

/**
 * GHASH of each of these equally long columns, as blocks end to end. It is the AES-GCM tag of the
 * column as additional data, less the tag of as many zeros, and so is linear.
 */
export async function linearHashes(
  seed: Uint8Array,
  columns: readonly Uint32Array<ArrayBuffer>[],
): Promise<Uint32Array<ArrayBuffer>> {
  const key = await crypto.subtle.importKey('raw', unshared(seed), 'AES-GCM', false, ['encrypt']);
  const [iv, nothing] = [new Uint8Array(12), new Uint8Array(0)];
  const tagOf = async (additionalData: Uint32Array<ArrayBuffer>): Promise<Uint32Array> =>
    new Uint32Array(
      await crypto.subtle.encrypt({ name: 'AES-GCM', iv, additionalData }, key, nothing),
    );
  const [ofZeros, tags] = await Promise.all([
    tagOf(new Uint32Array(at(columns, 0).length)),
    Promise.all(columns.map(tagOf)),
  ]);
  const hashes = new Uint32Array(BLOCK_WORDS * columns.length);
  for (const [c, tag] of tags.entries()) hashes.set(xorInto(tag, ofZeros), BLOCK_WORDS * c);
  return hashes;
}
