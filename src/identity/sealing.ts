import nacl from 'tweetnacl';
import { concatBytes, randomBytes, unshared } from '../codec/bytes.ts';
import { type Hashable, hash } from '../codec/hash.ts';

export const EXCHANGE_KEY_BYTES = nacl.box.publicKeyLength;

/** Encrypts and authenticates a short message under a shared 32-byte key. */
export function seal(key: Uint8Array, message: Uint8Array): Uint8Array {
  const nonce = randomBytes(nacl.secretbox.nonceLength);
  return concatBytes(nonce, nacl.secretbox(message, nonce, key));
}

export function unseal(key: Uint8Array, sealed: Uint8Array): Uint8Array | undefined {
  const { nonceLength } = nacl.secretbox;
  if (sealed.length < nonceLength) return undefined;
  const box = sealed.subarray(nonceLength);
  return nacl.secretbox.open(box, sealed.subarray(0, nonceLength), key) ?? undefined;
}

/** An X25519 key for one attempt. */
export class ExchangeKey {
  readonly publicKey: Uint8Array;
  readonly #secret: Uint8Array;

  constructor(secret: Uint8Array) {
    this.#secret = secret;
    this.publicKey = nacl.box.keyPair.fromSecretKey(secret).publicKey;
  }

  sharedWith(theirs: Uint8Array): Uint8Array {
    return nacl.box.before(theirs, this.#secret);
  }
}

/** AES-GCM for one direction between two parties. Each sequence number may be used once. */
export class OneWayCipher {
  readonly #key: Promise<CryptoKey>;

  constructor(shared: Uint8Array, direction: Hashable) {
    const key = unshared(hash('private messages', shared, direction));
    this.#key = crypto.subtle.importKey('raw', key, 'AES-GCM', false, ['encrypt', 'decrypt']);
  }

  async encrypt(sequence: number, message: Uint8Array): Promise<Uint8Array> {
    return new Uint8Array(
      await crypto.subtle.encrypt(gcm(sequence), await this.#key, unshared(message)),
    );
  }

  async decrypt(sequence: number, sealed: Uint8Array): Promise<Uint8Array | undefined> {
    try {
      return new Uint8Array(
        await crypto.subtle.decrypt(gcm(sequence), await this.#key, unshared(sealed)),
      );
    } catch {
      return undefined;
    }
  }
}

function gcm(sequence: number): AesGcmParams {
  const iv = new Uint8Array(12);
  new DataView(iv.buffer).setUint32(8, sequence);
  return { name: 'AES-GCM', iv };
}
