import { loadOne } from '../formats/load.ts';
import { privateKeyFile, proofFile } from '../formats/save.ts';
import type { Plain } from '../paillier/decimal.ts';
import { importKey } from '../paillier/other-tools.ts';
import { PrivateKey as Factors } from '../paillier/private-key.ts';
import type { Reading, ReadOptions } from '../paillier/reading.ts';
import { type Content, type Locked, openSecret, saveSecret } from './content.ts';
import { ciphertextsOf, type Encrypted } from './encrypted.ts';
import { engineFor, type Working } from './engine.ts';
import { KeyContext } from './key-context.ts';
import { type EncryptOptions, PublicKey } from './public-key.ts';

/** A key that one owner holds whole. @throws KeymootError unless `bits` is 2048, 3072 or 4096. */
export async function generatePrivateKey({ bits }: { bits?: number } = {}): Promise<PrivateKey> {
  return new PrivateKey(await Factors.generate(engineFor(), bits));
}

/**
 * Reads `key`: a private key file of Keymoot or python-paillier, or the two primes.
 * @throws KeymootError if it is damaged, or its `passphrase` is missing or wrong.
 */
export async function loadPrivateKey(
  key: Content | { p: bigint; q: bigint },
  options: Locked = {},
): Promise<PrivateKey> {
  if (typeof key === 'object' && key !== null && 'p' in key && typeof key.p === 'bigint') {
    importKey({ n: key.p * key.q });
    return new PrivateKey(new Factors(key.p, key.q));
  }
  const source = await openSecret(key, 'The private key', options);
  return new PrivateKey(await loadOne(source, 'private-key'));
}

/** Its factors are in private fields, so neither a log nor JSON shows them. */
export class PrivateKey {
  /** Safe to hand to other code: nothing in it leads back to the factors. */
  readonly publicKey: PublicKey;
  readonly #factors: Factors;
  readonly #ownersKey: PublicKey;

  /** @internal */
  constructor(factors: Factors) {
    const { publicKey } = factors;
    this.publicKey = new PublicKey(new KeyContext(publicKey));
    this.#factors = factors;
    this.#ownersKey = new PublicKey(new KeyContext(publicKey, (engine) => factors.masks(engine)));
  }

  /** As the public key's, and faster, by way of the factors. */
  encrypt(plain: Plain | readonly Plain[], options?: EncryptOptions): Promise<Encrypted> {
    return this.#ownersKey.encrypt(plain, options);
  }

  /** Its numbers. @throws KeymootError if `encrypted` is of another key or past its bound. */
  async decrypt(encrypted: Encrypted, options?: Working & ReadOptions): Promise<Reading> {
    return this.#factors.decrypt(engineFor(options), ciphertextsOf(encrypted), options);
  }

  /** Recovers the randomness. The proof shows the numbers to anyone with the public key. */
  async prove(encrypted: Encrypted, options?: Working): Promise<string> {
    const proof = await this.#factors.prove(engineFor(options), ciphertextsOf(encrypted));
    return proofFile(this.#factors.publicKey, proof).text();
  }

  /** Its secret file. @throws KeymootError if a `passphrase` is given and too short. */
  save(options: Locked = {}): Promise<string> {
    return saveSecret(privateKeyFile(this.#factors), options);
  }
}
