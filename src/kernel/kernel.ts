import type { Power } from '../math/engine.ts';
import { bitLength, modPow } from '../math/integers.ts';
import type { Arithmetic } from './arithmetic.ts';
import { Exponentiator, isPowerOfBaseTwo } from './exponentiator.ts';
import { MAX_MODULUS_BITS, MIN_MODULUS_BITS, type Shape, shapeFor } from './shape.ts';

interface Job {
  /** Its place in the batch. */
  readonly index: number;
  readonly power: Power;
  readonly exponentBits: number;
}

export function powByBigInt({ base, exponent, modulus, squared }: Power): bigint {
  return modPow(base, exponent, squared ? modulus * modulus : modulus);
}

/** Puts alike jobs side by side: a pair takes as long as its slower lane. */
function byLikeness(a: Job, b: Job): number {
  const byBase = Number(isPowerOfBaseTwo(a.power)) - Number(isPowerOfBaseTwo(b.power));
  return byBase || b.exponentBits - a.exponentBits;
}

/** Runs batches on one arithmetic, generating a module for each shape when it is first needed. */
export class Kernel {
  readonly #arithmetic: Arithmetic;
  /** By modulus length, negated for squares. Lengths with equal shapes share one object. */
  readonly #shapes = new Map<number, Shape>();
  readonly #exponentiators = new Map<Shape, Promise<Exponentiator>>();

  constructor(arithmetic: Arithmetic) {
    this.#arithmetic = arithmetic;
  }

  async pow(batch: readonly Power[]): Promise<bigint[]> {
    const results = new Array<bigint>(batch.length);
    const groups = new Map<Shape, Job[]>();
    for (const [index, power] of batch.entries()) {
      const shape = this.#shapeOf(power);
      if (!shape) {
        results[index] = powByBigInt(power);
        continue;
      }
      const group = groups.get(shape) ?? [];
      group.push({ index, power, exponentBits: bitLength(power.exponent) });
      groups.set(shape, group);
    }
    for (const [shape, jobs] of groups) {
      runInPairs(await this.#exponentiatorFor(shape), jobs.sort(byLikeness), results);
    }
    return results;
  }

  /** Nothing for a power that is left to BigInt, which also refuses a negative exponent. */
  #shapeOf({ modulus, exponent, squared = false }: Power): Shape | undefined {
    const bits = bitLength(modulus);
    const inRange = bits >= MIN_MODULUS_BITS && bits <= MAX_MODULUS_BITS;
    if (!inRange || modulus % 2n !== 1n || exponent < 0n) return undefined;
    const key = squared ? -bits : bits;
    let shape = this.#shapes.get(key);
    if (!shape) {
      const wanted = shapeFor(this.#arithmetic, bits, squared);
      shape = [...this.#shapes.values()].find((known) => sameShape(known, wanted)) ?? wanted;
      this.#shapes.set(key, shape);
    }
    return shape;
  }

  #exponentiatorFor(shape: Shape): Promise<Exponentiator> {
    const exponentiator = this.#exponentiators.get(shape) ?? Exponentiator.create(shape);
    this.#exponentiators.set(shape, exponentiator);
    return exponentiator;
  }
}

function sameShape(a: Shape, b: Shape): boolean {
  return (
    a.squared === b.squared && a.limbBits === b.limbBits && a.limbs === b.limbs && a.rows === b.rows
  );
}

/** Synchronous, so batches that overlap in time never meet in a module's memory. */
function runInPairs(exponentiator: Exponentiator, jobs: readonly Job[], results: bigint[]): void {
  try {
    for (let i = 0; i < jobs.length; i += 2) {
      const first = jobs[i] as Job;
      const second = jobs[i + 1] ?? first;
      [results[first.index], results[second.index]] = exponentiator.pow([
        first.power,
        second.power,
      ]);
    }
  } finally {
    exponentiator.wipe();
  }
}
