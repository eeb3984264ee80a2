import nacl from 'tweetnacl';
import { bytesToBigint, concatBytes, fromHex, randomBytes, unshared } from '../codec/bytes.ts';

export const SIGNING_KEY_BYTES = 32;
export const SIGNATURE_BYTES = 64;

/** Something that signs, wherever its secret is kept. */
export interface Signer {
  readonly publicKey: Uint8Array;
  /** Pass a domain-separated `hash`, so that a signature means one thing only. */
  sign(message: Uint8Array): Promise<Uint8Array>;
}

const ED25519 = { name: 'Ed25519' };
const PKCS8_PREFIX = fromHex('302e020100300506032b657004220420');
const GROUP_ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;

/** An Ed25519 key. WebCrypto signs where it can, being a hundred times faster than tweetnacl. */
export class Identity implements Signer {
  readonly publicKey: Uint8Array;
  readonly #pair: nacl.SignKeyPair;
  #native: Promise<CryptoKey | undefined> | undefined;

  constructor(secret: Uint8Array = randomBytes(SIGNING_KEY_BYTES)) {
    this.#pair = nacl.sign.keyPair.fromSeed(secret);
    this.publicKey = this.#pair.publicKey;
  }

  exportSecret(): Uint8Array {
    return this.#pair.secretKey.slice(0, SIGNING_KEY_BYTES);
  }

  async sign(message: Uint8Array): Promise<Uint8Array> {
    this.#native ??= importKey('pkcs8', concatBytes(PKCS8_PREFIX, this.exportSecret()), 'sign');
    const key = await this.#native;
    if (!key) return nacl.sign.detached(message, this.#pair.secretKey);
    return new Uint8Array(await crypto.subtle.sign(ED25519, key, unshared(message)));
  }
}

export async function verifySignature(
  publicKey: Uint8Array,
  message: Uint8Array,
  signature: Uint8Array,
): Promise<boolean> {
  if (publicKey.length !== SIGNING_KEY_BYTES || signature.length !== SIGNATURE_BYTES) return false;
  // WebCrypto refuses an S that is not reduced and tweetnacl takes it, but holders must all agree.
  if (bytesToBigint(signature.subarray(32).toReversed()) >= GROUP_ORDER) return false;
  const key = await importKey('raw', publicKey, 'verify');
  if (!key) return nacl.sign.detached.verify(message, signature, publicKey);
  return crypto.subtle.verify(ED25519, key, unshared(signature), unshared(message));
}

/** Gives nothing in a browser whose WebCrypto lacks Ed25519. */
async function importKey(
  format: 'raw' | 'pkcs8',
  bytes: Uint8Array,
  use: KeyUsage,
): Promise<CryptoKey | undefined> {
  try {
    return await crypto.subtle.importKey(format, unshared(bytes), ED25519, false, [use]);
  } catch {
    return undefined;
  }
}
