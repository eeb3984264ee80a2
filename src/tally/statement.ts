import { at, times } from '../codec/lists.ts';
import { type Engine, powers } from '../math/engine.ts';
import { bitLength, productMod, sum, twoTo } from '../math/integers.ts';
import type { PublicKey } from '../paillier/public-key.ts';

/** A whole-number combination of an entry's cells, each of which is one ciphertext. */
export type Form = readonly { readonly cell: number; readonly weight: bigint }[];

/** What one proof shows: the value of `form` is among `allowed`. */
export interface Claim {
  /** Says what the claim is about, and is hashed into its proof. */
  readonly field: string;
  readonly form: Form;
  readonly allowed: readonly bigint[];
}

/** What an entry must prove. Every cell has a claim of its own, so its author knows what it holds. */
export interface Statement {
  readonly cells: number;
  readonly claims: readonly Claim[];
}

export const BIT = [0n, 1n] as const;

export function scaledForm(form: Form, factor: bigint): Form {
  return form.map(({ cell, weight }) => ({ cell, weight: weight * factor }));
}

export function valueIn(form: Form, values: readonly bigint[]): bigint {
  return sum(form.map(({ cell, weight }) => weight * at(values, cell)));
}

/** Each form over values that multiply: ciphertexts modulo N², or their randomness modulo N. */
export async function applyForms(
  engine: Engine,
  { n }: PublicKey,
  forms: readonly Form[],
  bases: readonly bigint[],
  squared: boolean,
): Promise<bigint[]> {
  const raised = await powers(
    engine,
    forms
      .flat()
      .filter(({ weight }) => weight !== 1n)
      .map(({ cell, weight }) => ({
        base: at(bases, cell),
        exponent: weight,
        modulus: n,
        squared,
      })),
  );
  let next = 0;
  return forms.map((form) =>
    productMod(
      form.map(({ cell, weight }) => (weight === 1n ? at(bases, cell) : at(raised, next++))),
      squared ? n * n : n,
    ),
  );
}

/** One for each allowed value of each claim. */
export function branchCount({ claims }: Statement): number {
  return claims.reduce((count, claim) => count + claim.allowed.length, 0);
}

/** 1, 2, …, 2^(b−2) and max − 2^(b−1) + 1: their subsets add up to 0, …, max and nothing else. */
export function rangeWeights(max: bigint): bigint[] {
  const bits = bitLength(max);
  return times(bits, (i) => (i < bits - 1 ? twoTo(i) : max - twoTo(i) + 1n));
}

/** 1 if a value in the range takes the `i`th of its `rangeWeights`, and otherwise 0. */
export function rangeBit(value: bigint, weights: readonly bigint[], i: number): bigint {
  const top = weights.length - 1;
  const topBit = value >> BigInt(top);
  return i === top ? topBit : ((value - topBit * at(weights, top)) >> BigInt(i)) & 1n;
}

/** Puts a statement together, beside the way to fill its cells from a `Secret`. */
export class StatementBuilder<Secret> {
  readonly #claims: Claim[] = [];
  readonly #fillers: ((secret: Secret) => bigint)[] = [];

  get statement(): Statement {
    return { cells: this.#fillers.length, claims: this.#claims };
  }

  fill(secret: Secret): bigint[] {
    return this.#fillers.map((filler) => filler(secret));
  }

  require(field: string, form: Form, allowed: readonly bigint[]): void {
    this.#claims.push({ field, form, allowed });
  }

  /** A new cell that holds one of the allowed values. */
  oneOf(field: string, allowed: readonly bigint[], value: (secret: Secret) => bigint): Form {
    const form = [{ cell: this.#fillers.push(value) - 1, weight: 1n }];
    this.require(field, form, allowed);
    return form;
  }

  /** A value in [0, max], as one cell for each bit. */
  upTo(field: string, max: bigint, value: (secret: Secret) => bigint): Form {
    const weights = rangeWeights(max);
    return weights.flatMap((weight, i) => {
      const bit = (secret: Secret): bigint => rangeBit(value(secret), weights, i);
      return scaledForm(this.oneOf(`${field}, bit ${i}`, BIT, bit), weight);
    });
  }

  /**
   * A value from 0 to a `limit` that is secret too, and at most `max`: neither the value nor the
   * room above it is negative, and the two add up to the limit.
   */
  upToSecret(field: string, limit: Form, max: bigint, value: (secret: Secret) => bigint): Form {
    const limitFor = (secret: Secret): bigint =>
      sum(limit.map(({ cell, weight }) => weight * at(this.#fillers, cell)(secret)));
    const used = this.upTo(field, max, value);
    const room = this.upTo(`room above ${field}`, max, (s) => limitFor(s) - value(s));
    this.require(`limit of ${field}`, [...used, ...room, ...scaledForm(limit, -1n)], [0n]);
    return used;
  }
}
