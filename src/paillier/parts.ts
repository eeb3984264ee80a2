import { equalBytes } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { holderLabel, type Roster } from '../identity/roster.ts';
import { keyId } from './public-key.ts';
import type { Sharing } from './sharing.ts';

/** A sharing, and who holds it. */
export interface HeldKey extends Sharing {
  readonly roster: Roster;
  /** Who held it in each earlier epoch. */
  readonly history?: readonly { readonly roster: Roster }[];
}

/** What every answer from a holder says of itself. */
export interface Part {
  readonly keyId: string;
  readonly epoch: number;
  /** The hash of the request that it answers. */
  readonly request: Uint8Array;
  readonly index: number;
}

/** Collects the holders' answers to one request, and counts only those that prove themselves. */
export class Parts<P extends Part> {
  readonly #key: HeldKey;
  readonly #request: Uint8Array;
  readonly #isValid: (part: P) => Promise<boolean>;
  readonly #noun: string;
  readonly #good = new Map<number, P>();

  constructor(
    key: HeldKey,
    request: Uint8Array,
    isValid: (part: P) => Promise<boolean>,
    noun = 'part',
  ) {
    this.#noun = noun;
    this.#key = key;
    this.#request = request;
    this.#isValid = isValid;
  }

  /** How many more holders must answer. */
  get missing(): number {
    return Math.max(0, this.#key.threshold - this.#good.size);
  }

  /** Whether the part is from a holder not yet counted. Throws for a bad one, naming it. */
  async add(part: P): Promise<boolean> {
    const key = this.#key;
    const { index } = part;
    const noun = this.#noun;
    if (part.keyId !== keyId(key))
      throw new KeymootError(`This ${noun} was made with another key.`);
    checkEpoch(key, part, noun);
    if (!Number.isInteger(index) || index < 1 || index > key.parties) {
      throw new KeymootError(
        `This ${noun} claims to be from holder ${index}, but the key has ${key.parties}.`,
      );
    }
    const refuse = (cause: string): Error =>
      new KeymootError(`The ${noun} from ${holderLabel(key.roster, index)} ${cause}.`, {
        culprit: index,
      });
    if (!equalBytes(part.request, this.#request)) throw refuse('answers another request');
    if (!(await this.#isValid(part))) throw refuse('fails its proof, so it is damaged or forged');
    const isNew = !this.#good.has(index);
    this.#good.set(index, part);
    return isNew;
  }

  /** Exactly k good parts. Refuses while any is missing. */
  enough(): P[] {
    if (this.missing > 0) throw new KeymootError(moreNeeded(this.missing, this.#key.threshold));
    return [...this.#good.values()].slice(0, this.#key.threshold);
  }
}

/** Says which of the two is stale, if a part and a key are of different epochs. */
export function checkEpoch(key: HeldKey, { epoch, index }: Part, noun = 'part'): void {
  if (epoch === key.epoch) return;
  const then = key.history?.[epoch];
  throw new KeymootError(
    then
      ? `The ${noun} from ${holderLabel(then.roster, index)} is stale: it was made with a share of epoch ${epoch}, and the key is now at epoch ${key.epoch}.`
      : `The public key is stale: it is of epoch ${key.epoch}, and this ${noun} was made with a share of epoch ${epoch}, so ask a holder for the newer one.`,
  );
}

export function moreNeeded(missing: number, threshold: number): string {
  const more = missing === 1 ? 'one' : missing;
  return `Good parts from ${threshold - missing} of the ${threshold} holders it takes are in: ${more} more needed.`;
}
