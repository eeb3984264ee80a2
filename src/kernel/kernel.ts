import { at, chunks } from '../codec/lists.ts';
import type { Power } from '../math/engine.ts';
import { bitLength, modPow } from '../math/integers.ts';
import type { Arithmetic } from './arithmetic.ts';
import {
  Exponentiator,
  haveOneFixedBase,
  isPowerOfBaseTwo,
  type LanePair,
} from './exponentiator.ts';
import { type KernelShape, MAX_MODULUS_BITS, MIN_MODULUS_BITS, shapeFor } from './shape.ts';

interface Job {
  /** Its place in the batch. */
  readonly index: number;
  readonly power: Power;
  readonly exponentBits: number;
}

/** Enough to share the copying of a table, and few enough to stay in the processor's cache. */
const FIXED_BASE_JOBS_AT_ONCE = 128;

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
  readonly #shapes = new Map<number, KernelShape>();
  readonly #exponentiators = new Map<KernelShape, Promise<Exponentiator>>();

  constructor(arithmetic: Arithmetic) {
    this.#arithmetic = arithmetic;
  }

  async pow(batch: readonly Power[]): Promise<bigint[]> {
    const results = new Array<bigint>(batch.length);
    const groups = new Map<KernelShape, Job[]>();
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
      run(await this.#exponentiatorFor(shape), jobs, results);
    }
    return results;
  }

  /** Nothing for a power that is left to BigInt, which also refuses a negative exponent. */
  #shapeOf({ modulus, exponent, squared = false }: Power): KernelShape | undefined {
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

  #exponentiatorFor(shape: KernelShape): Promise<Exponentiator> {
    const exponentiator = this.#exponentiators.get(shape) ?? Exponentiator.create(shape);
    this.#exponentiators.set(shape, exponentiator);
    return exponentiator;
  }
}

function sameShape(a: KernelShape, b: KernelShape): boolean {
  return (
    a.squared === b.squared && a.limbBits === b.limbBits && a.limbs === b.limbs && a.rows === b.rows
  );
}

/** Synchronous, so batches that overlap in time never meet in a module's memory. */
function run(exponentiator: Exponentiator, jobs: readonly Job[], results: bigint[]): void {
  const like = jobs.find(({ power }) => power.fixedBase)?.power;
  const isFixed = ({ power, exponentBits }: Job): boolean =>
    like !== undefined && haveOneFixedBase(power, like) && exponentBits <= (like.fixedBase ?? 0);
  const record = ([first, second]: LanePair<Job>, values: LanePair<bigint>): void => {
    [results[first.index], results[second.index]] = values;
  };
  try {
    for (const pair of inPairs(jobs.filter((job) => !isFixed(job)).sort(byLikeness))) {
      record(pair, exponentiator.pow([pair[0].power, pair[1].power]));
    }
    for (const some of chunks(jobs.filter(isFixed), FIXED_BASE_JOBS_AT_ONCE)) {
      const pairs = inPairs(some);
      const exponents = pairs.map(([a, b]) => [a.power.exponent, b.power.exponent] as const);
      const values = exponentiator.powFixed(at(some, 0).power, exponents);
      for (const [i, pair] of pairs.entries()) record(pair, at(values, i));
    }
  } finally {
    exponentiator.wipe();
  }
}

/** An odd job out takes both lanes. */
function inPairs(jobs: readonly Job[]): LanePair<Job>[] {
  return chunks(jobs, 2).map((pair) => [at(pair, 0), at(pair, pair.length - 1)]);
}
