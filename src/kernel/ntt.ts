import { invert } from '../math/euclid.ts';
import { mod, modPow, twoTo } from '../math/integers.ts';
import { LANES, type Passes, simdPasses, WORD } from './ntt-passes.ts';
import { montgomery, plainPasses } from './ntt-plain.ts';

/** Arithmetic in Z_p[X]/(X^δ + 1), in place, on rows of δ residues. */
export interface Transform {
  readonly prime: number;
  /** From coefficients to values at the roots of X^δ + 1, where products are place by place. */
  forward(row: Uint32Array): void;
  inverse(row: Uint32Array): void;
  /** Adds Σ kᵢ·xᵢ to `total`. The xᵢ need not be reduced. */
  addScaled(total: Uint32Array, terms: readonly (readonly [k: bigint, x: Uint32Array])[]): void;
  /** Adds k·x·y to `total`, place by place. */
  addProduct(total: Uint32Array, x: Uint32Array, y: Uint32Array, k?: bigint): void;
}

export interface Transforms {
  readonly kernel: 'simd' | 'plain';
  /** One for each prime. */
  readonly each: readonly Transform[];
}

const R = twoTo(32);
const SCRATCH_ROWS = 3;

/** For a degree δ ≥ 8 that is a power of two, and primes below 2^31 that are 1 modulo 2δ. */
export async function createTransforms(
  degree: number,
  primes: readonly number[],
  best: Transforms['kernel'] = 'simd',
): Promise<Transforms> {
  const tablesAt = (index: number): number => SCRATCH_ROWS * degree + 2 * index * (degree + LANES);
  const bytes = WORD * tablesAt(primes.length);
  // It fails where WebAssembly or its SIMD instructions are absent or forbidden.
  const simd = best === 'simd' && (await simdPasses(degree, bytes).catch(() => undefined));
  const passes = simd || plainPasses(degree, bytes);
  return {
    kernel: simd ? 'simd' : 'plain',
    each: primes.map((prime, i) => new PrimeTransform(passes, degree, prime, tablesAt(i))),
  };
}

/** ψ, with ψ^δ = −1. */
function rootOfMinusOne(degree: number, p: bigint): bigint {
  if (p >= twoTo(31) || p % BigInt(2 * degree) !== 1n) {
    throw new RangeError('The prime does not suit the transform.');
  }
  for (let base = 2n; ; base++) {
    const root = modPow(base, (p - 1n) / BigInt(2 * degree), p);
    if (modPow(root, BigInt(degree), p) === p - 1n) return root;
  }
}

/** Where the twiddles of the layer with this many blocks start. The first two fill a vector each. */
function layerAt(blocks: number): number {
  return blocks < LANES ? (blocks - 1) * LANES : blocks + LANES;
}

/** Every call is synchronous and clears up after itself, so parties in one thread can share it. */
class PrimeTransform implements Transform {
  readonly prime: number;
  readonly #passes: Passes;
  readonly #words: Uint32Array;
  readonly #degree: number;
  readonly #p: bigint;
  readonly #inverse: number;
  readonly #tables: Readonly<Record<'forward' | 'backward', number>>;
  /** How many blocks each layer has, going forward. */
  readonly #layers: number[] = [];

  constructor(passes: Passes, degree: number, prime: number, tables: number) {
    this.prime = prime;
    this.#passes = passes;
    this.#words = new Uint32Array(passes.memory.buffer);
    this.#degree = degree;
    this.#p = BigInt(prime);
    this.#inverse = Number(invert(this.#p, R));
    this.#tables = { forward: tables, backward: tables + degree + LANES };
    for (let blocks = 1; blocks < degree; blocks *= 2) this.#layers.push(blocks);
    const root = rootOfMinusOne(degree, this.#p);
    this.#fillTable(this.#tables.forward, root);
    this.#fillTable(this.#tables.backward, invert(root, this.#p));
  }

  forward(row: Uint32Array): void {
    this.#run('forward', this.#layers, row);
  }

  inverse(row: Uint32Array): void {
    const scaled = new Uint32Array(this.#degree);
    this.addScaled(scaled, [[invert(BigInt(this.#degree), this.#p), row]]);
    this.#run('backward', this.#layers.toReversed(), scaled);
    row.set(scaled);
  }

  addScaled(total: Uint32Array, terms: readonly (readonly [bigint, Uint32Array])[]): void {
    const sum = this.#load(0, total);
    for (const [k, x] of terms) {
      this.#passes.addScaled(this.prime, this.#inverse, sum, this.#load(1, x), this.#form(k));
    }
    this.#unload(sum, total);
  }

  addProduct(total: Uint32Array, x: Uint32Array, y: Uint32Array, k = 1n): void {
    const rows = [this.#load(0, total), this.#load(1, x), this.#load(2, y)] as const;
    this.#passes.addProduct(this.prime, this.#inverse, ...rows, this.#form(k * R));
    this.#unload(rows[0], total);
  }

  #run(pass: 'forward' | 'backward', layers: readonly number[], row: Uint32Array): void {
    let [from, to] = [this.#load(0, row), WORD * this.#degree];
    for (const blocks of layers) {
      const table = WORD * (this.#tables[pass] + layerAt(blocks));
      const mask = WORD * Math.max(blocks, LANES) - 1;
      this.#passes[pass](this.prime, this.#inverse, from, to, table, mask);
      [from, to] = [to, from];
    }
    this.#unload(from, row);
  }

  /** Block b of the layer with m blocks turns by ψ to the power of m + b with its bits reversed. */
  #fillTable(table: number, root: bigint): void {
    const powers = new Uint32Array(this.#degree);
    powers[0] = this.#form(1n);
    for (const blocks of this.#layers) {
      const step = this.#form(modPow(root, BigInt(this.#degree / blocks / 2), this.#p));
      for (let b = 0; b < blocks; b++) {
        powers[blocks + b] = montgomery(this.prime, this.#inverse, powers[b] as number, step);
      }
      for (let b = 0; b < LANES; b += blocks) {
        this.#words.set(powers.subarray(blocks, 2 * blocks), table + layerAt(blocks) + b);
      }
    }
  }

  /** Montgomery's form of a constant. */
  #form(k: bigint): number {
    return Number(mod(k * R, this.#p));
  }

  /** Copies a row into the kernel's memory, and gives its address. */
  #load(place: number, row: Uint32Array): number {
    if (row.length !== this.#degree) throw new RangeError('The row has the wrong length.');
    this.#words.set(row, place * this.#degree);
    return WORD * place * this.#degree;
  }

  #unload(address: number, row: Uint32Array): void {
    row.set(this.#words.subarray(address / WORD, address / WORD + this.#degree));
    this.#words.fill(0, 0, SCRATCH_ROWS * this.#degree);
  }
}
