import type { Source } from '../codec/source.ts';
import { loadShare } from '../formats/load.ts';
import { requestFile, shareFile } from '../formats/save.ts';
import type { RequestFacts } from '../keys/facts.ts';
import type { KeyShare as Share } from '../keys/group-key.ts';
import { answerRequest, reviewRequest } from '../services/decrypt/actions.ts';
import { type Content, type Locked, openSecret, saveSecret, sourceOf } from './content.ts';
import { Encrypted } from './encrypted.ts';
import { engineFor, type Working } from './engine.ts';
import { KeyContext } from './key-context.ts';
import { PublicKey } from './public-key.ts';

/**
 * Reads a share file, and checks the share and the key inside it.
 * @throws KeymootError if either is damaged, or the `passphrase` is missing or wrong.
 */
export async function loadKeyShare(content: Content, options: Locked = {}): Promise<KeyShare> {
  return new KeyShare(
    await loadShare(engineFor(), await openSecret(content, 'The share', options)),
  );
}

/** One holder's share. The secret is in a private field, so neither a log nor JSON shows it. */
export class KeyShare {
  readonly publicKey: PublicKey;
  /** Whose it is, counted from 1. */
  readonly holder: number;
  readonly #file: File;

  /** @internal */
  constructor(share: Share) {
    this.publicKey = new PublicKey(new KeyContext(share.key));
    this.holder = share.index;
    this.#file = new File([shareFile(share)], 'The share');
  }

  /** Makes every check that `answer` makes, and says what is being asked. */
  async review(request: Content | Encrypted): Promise<RequestFacts> {
    return (await reviewRequest(engineFor(), this.#file, sourceOfRequest(request))).request;
  }

  /**
   * This holder's part for `request`, with its proof. Nothing shows that a request is a total, so
   * whoever can call this on enough shares can decrypt anything.
   * @throws KeymootError if the request is damaged or of another key, or the key is for tallies.
   */
  async answer(request: Content | Encrypted, options?: Working): Promise<string> {
    return (await answerRequest(engineFor(options), this.#file, sourceOfRequest(request))).text();
  }

  /** Its secret file. @throws KeymootError if a `passphrase` is given and too short. */
  save(options: Locked = {}): Promise<string> {
    return saveSecret(this.#file, options);
  }
}

function sourceOfRequest(request: Content | Encrypted): Source {
  if (request instanceof Encrypted) return requestFile(request.ciphertexts);
  return sourceOf(request, 'The request');
}
