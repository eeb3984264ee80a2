import { KeymootError } from '../codec/error.ts';
import { loadRequest } from '../formats/load.ts';
import {
  productRequestFile,
  pythonListFile,
  randomnessRequestFile,
  requestFile,
} from '../formats/save.ts';
import type { Engine } from '../math/engine.ts';
import { add, type Ciphertext } from '../paillier/ciphertext.ts';
import type { Plain } from '../paillier/decimal.ts';
import type { Masks } from '../paillier/masks.ts';
import { countNumbers } from '../paillier/numbers.ts';
import { addPlain, dot, multiply, negate, rerandomise, subtract } from '../paillier/operations.ts';
import { exportCiphertext } from '../paillier/other-tools.ts';
import { askProduct } from '../paillier/product.ts';
import type { PublicKey } from '../paillier/public-key.ts';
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

type Operation = (
  engine: Engine,
  key: PublicKey,
  supply: { masks: Masks },
) => Promise<Ciphertext[]>;

/** One encrypted number or a vector of them. Every operation gives a new, re-randomised one. */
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

  /** Adds place by place. A list of any length costs one re-randomisation. */
  add(others: Encrypted | readonly Encrypted[], options?: AddOptions): Promise<Encrypted> {
    return this.#derive(options, (engine, key, supply) =>
      add(engine, key, [this, others].flat().map(ciphertextsOf), { ...options, ...supply }),
    );
  }

  subtract(other: Encrypted, options?: Working): Promise<Encrypted> {
    return this.#derive(options, (engine, key, supply) =>
      subtract(engine, key, this.ciphertexts, ciphertextsOf(other), supply),
    );
  }

  negate(options?: Working): Promise<Encrypted> {
    return this.#derive(options, (engine, key, supply) =>
      negate(engine, key, this.ciphertexts, supply),
    );
  }

  rerandomise(options?: Working): Promise<Encrypted> {
    return this.#derive(options, (engine, key, supply) =>
      rerandomise(engine, key, this.ciphertexts, supply),
    );
  }

  /** Adds one plain number to every place, or a list place by place. */
  addPlain(plain: Plain | readonly Plain[], options?: PlainOptions): Promise<Encrypted> {
    return this.#derive(options, (engine, key, supply) =>
      addPlain(engine, key, this.ciphertexts, plain, { ...options, ...supply }),
    );
  }

  /** Multiplies every place by one plain number, or by a list place by place. */
  multiply(factor: Plain | readonly Plain[], options?: PlainOptions): Promise<Encrypted> {
    return this.#derive(options, (engine, key, supply) =>
      multiply(engine, key, this.ciphertexts, factor, { ...options, ...supply }),
    );
  }

  /** The sum of each number times its plain weight. */
  dot(weights: readonly Plain[], options?: PlainOptions): Promise<Encrypted> {
    return this.#derive(options, (engine, key, supply) =>
      dot(engine, key, this.ciphertexts, weights, { ...options, ...supply }),
    );
  }

  /** Checks the parts that holders made for this, and gives its numbers. */
  async reveal(parts: readonly Content[], options?: Working & ReadOptions): Promise<Revealed> {
    const combination = await this.#context.combine(requestFile(this.ciphertexts), parts, options);
    const { values = [], exact = [], notes = [] } = combination;
    const bad = combination.parts.filter(({ status }) => status === 'bad');
    return {
      values,
      exact,
      notes,
      rejected: bad.map(({ holder, message }) => ({ holder, message })),
    };
  }

  /** Multiplies place by place, in two rounds with exactly as many `holders` as the threshold. */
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

  /** Has the holders recover the randomness. The proof shows the numbers to anyone with the key. */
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

  /** As other libraries take ciphertexts. Decimal places and packed vectors are refused. */
  toBigInts(): { value: bigint; exponent: number }[] {
    return this.ciphertexts.map(exportCiphertext);
  }

  async #derive(working: Working | undefined, operation: Operation): Promise<Encrypted> {
    const [context, engine] = [this.#context, engineFor(working)];
    const supply = { masks: context.masks(engine) };
    return new Encrypted(context, await operation(engine, context.key, supply));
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
