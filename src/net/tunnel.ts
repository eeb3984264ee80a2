import { concatBytes } from '../codec/bytes.ts';
import { hash } from '../codec/hash.ts';
import { type ExchangeKey, seal, unseal } from '../identity/sealing.ts';

const COUNTER_BYTES = 4;

/**
 * Seals what two peers say through a third, who can then withhold it but not read, alter, repeat,
 * reorder or reflect it. Each end's exchange key came in its signed hello.
 */
export class Tunnel {
  readonly #outKey: Uint8Array;
  readonly #inKey: Uint8Array;
  #sent = 0;
  #read = 0;

  constructor(ours: ExchangeKey, theirs: Uint8Array) {
    const shared = ours.sharedWith(theirs);
    this.#outKey = hash('tunnel', shared, ours.publicKey, theirs);
    this.#inKey = hash('tunnel', shared, theirs, ours.publicKey);
  }

  seal(message: Uint8Array): Uint8Array {
    const counter = new Uint8Array(COUNTER_BYTES);
    new DataView(counter.buffer).setUint32(0, ++this.#sent);
    return seal(this.#outKey, concatBytes(counter, message));
  }

  open(sealed: Uint8Array): Uint8Array | undefined {
    const opened = unseal(this.#inKey, sealed);
    if (!opened || opened.length < COUNTER_BYTES) return undefined;
    const counter = new DataView(opened.buffer, opened.byteOffset).getUint32(0);
    if (counter <= this.#read) return undefined;
    this.#read = counter;
    return opened.subarray(COUNTER_BYTES);
  }
}
