import { KeymootError } from '../codec/error.ts';
import { loadRequest } from '../formats/load.ts';
import {
  productRequestFile,
  pythonListFile,
  randomnessRequestFile,
  requestFile,
} from '../formats/save.ts';
import { add, type Ciphertext } from '../paillier/ciphertext.ts';
import type { Plain } from '../paillier/decimal.ts';
import { countNumbers } from '../paillier/numbers.ts';
import { addPlain, dot, multiply, negate, rerandomise, subtract } from '../paillier/operations.ts';
import { exportCiphertext } from '../paillier/other-tools.ts';
import { askProduct } from '../paillier/product.ts';
import type { Reading, ReadOptions } from '../paillier/reading.ts';
import { requestCode, requestHash } from '../paillier/reveal.ts';
import type { ScaleSettings } from '../paillier/scale.ts';
import type { Content } from './content.ts';
import { engineFor, type Working } from './engine.ts';
import type { KeyContext } from './key-context.ts';

/** Takes a request to the holders, by any means, and brings back what their `answer` gave. */
export type AskHolders = (request: string) => Promise<readonly Content[]>;

export interface Revealed extends Reading {
  /** The parts that failed their checks, and were left out. */
  readonly rejected: readonly { readonly holder?: number; readonly message: string }[];
}

export interface PlainOptions extends Working, ScaleSettings {}

export interface AddOptions extends Working {
  /** Counts a ciphertext as often as it is given. Without it, a second copy is refused. */
  readonly allowRepeats?: boolean;
}

type Operation = typeof negate;

/**
 * One encrypted number or a vector of them. Every operation gives a new, re-randomised one. Each
 * throws a `KeymootError` if its operands differ in key or length, or the result could pass its
 * bound.
 */
export class Encrypted {
  /** @internal */
  readonly ciphertexts: readonly Ciphertext[];
  readonly #context: KeyContext;

  /** @internal */
  constructor(context: KeyContext, ciphertexts: readonly Ciphertext[]) {
    this.#context = context;
    this.ciphertexts = ciphertexts;
  }

  /** How many numbers it holds. */
  get length(): number {
    return countNumbers(this.ciphertexts);
  }

  /** The request code, which a holder who is asked to decrypt it sees too. */
  get code(): string {
    return requestCode(requestHash(this.ciphertexts));
  }

  /**
   * Adds `others` place by place, at the cost of one re-randomisation for any number of them.
   * @throws KeymootError if a ciphertext is given twice, without `allowRepeats`.
   */
  add(others: Encrypted | readonly Encrypted[], options?: AddOptions): Promise<Encrypted> {
    return this.#derive(options, (engine, key, ours, all) =>
      add(engine, key, [ours, ...[others].flat().map(ciphertextsOf)], all),
    );
  }

  /** Takes `other` from this, place by place. */
  subtract(other: Encrypted, options?: Working): Promise<Encrypted> {
    return this.#derive(options, (engine, key, ours, all) =>
      subtract(engine, key, ours, ciphertextsOf(other), all),
    );
  }

  /** Changes the sign of every number. */
  negate(options?: Working): Promise<Encrypted> {
    return this.#derive(options, negate);
  }

  /** The same numbers, in ciphertexts that cannot be linked to these. */
  rerandomise(options?: Working): Promise<Encrypted> {
    return this.#derive(options, rerandomise);
  }

  /** Adds one plain number to every place, or a list place by place. */
  addPlain(plain: Plain | readonly Plain[], options?: PlainOptions): Promise<Encrypted> {
    return this.#derive(options, (engine, key, ours, all) =>
      addPlain(engine, key, ours, plain, all),
    );
  }

  /** Multiplies every place by one plain number, or by a list place by place. */
  multiply(factor: Plain | readonly Plain[], options?: PlainOptions): Promise<Encrypted> {
    return this.#derive(options, (engine, key, ours, all) =>
      multiply(engine, key, ours, factor, all),
    );
  }

  /** The sum of each number times its plain weight. */
  dot(weights: readonly Plain[], options?: PlainOptions): Promise<Encrypted> {
    return this.#derive(options, (engine, key, ours, all) => dot(engine, key, ours, weights, all));
  }

  /** The numbers, from the holders' `parts`. @throws KeymootError if too few of those are good. */
  async reveal(parts: readonly Content[], options?: Working & ReadOptions): Promise<Revealed> {
    const combination = await this.#context.combine(requestFile(this.ciphertexts), parts, options);
    const { values = [], exact = [], notes = [] } = combination;
    const bad = combination.parts.filter(({ status }) => status === 'bad');
    const rejected = bad.map(({ holder, message }) => ({ holder, message }));
    return { values, exact, notes, rejected };
  }

  /**
   * Multiplies by `other` place by place, in two rounds of `ask`.
   * @throws KeymootError if `holders` are not as many as the threshold, or one gives no good
   * answer.
   */
  async multiplyEncrypted(
    other: Encrypted,
    holders: readonly number[],
    ask: AskHolders,
  ): Promise<Encrypted> {
    const key = this.#context.held();
    const first = productRequestFile(
      askProduct(key, this.ciphertexts, ciphertextsOf(other), holders),
    );
    const product = await this.#round(await this.#round(first, ask), ask);
    return new Encrypted(this.#context, await loadRequest(product, key));
  }

  /**
   * Has the holders recover the randomness. The proof shows the numbers to anyone with the key.
   * @throws KeymootError if the key has no holders, or `ask` brings too few good parts.
   */
  async prove(ask: AskHolders, options?: ReadOptions): Promise<string> {
    this.#context.held();
    return (await this.#round(randomnessRequestFile(this.ciphertexts), ask, options)).text();
  }

  /** The content of its file, which is also the request to decrypt it. */
  async save({ pythonList = false }: { pythonList?: boolean } = {}): Promise<string> {
    const { ciphertexts } = this;
    return (
      pythonList ? pythonListFile(this.#context.key, ciphertexts) : requestFile(ciphertexts)
    ).text();
  }

  /** As other libraries take them. @throws KeymootError for decimal places or a packed vector. */
  toBigInts(): { value: bigint; exponent: number }[] {
    return this.ciphertexts.map(exportCiphertext);
  }

  async #derive(options: Working | undefined, operation: Operation): Promise<Encrypted> {
    const [context, engine] = [this.#context, engineFor(options)];
    const all = { ...options, masks: context.masks(engine) };
    return new Encrypted(context, await operation(engine, context.key, this.ciphertexts, all));
  }

  async #round(request: File, ask: AskHolders, options?: ReadOptions): Promise<File> {
    const { file } = await this.#context.combine(request, await ask(await request.text()), options);
    return file as File;
  }
}

/** @internal */
export function ciphertextsOf(encrypted: unknown): readonly Ciphertext[] {
  if (encrypted instanceof Encrypted) return encrypted.ciphertexts;
  throw new KeymootError('An encrypted number is needed here: await it, or load it with its key.');
}
