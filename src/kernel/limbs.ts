import { twoTo } from '../math/integers.ts';
import type { Lane } from './arithmetic.ts';
import { VECTOR } from './instructions.ts';
import type { KernelShape } from './shape.ts';

/** A module's memory, seen as signed numbers in balanced limbs. */
export class LimbMemory {
  readonly #shape: KernelShape;
  readonly #view: DataView;
  readonly #bytes: Uint8Array;
  /** β/2 in every limb. Adding it turns balanced limbs into ordinary digits. */
  readonly #halves: bigint;

  constructor(shape: KernelShape, memory: WebAssembly.Memory) {
    this.#shape = shape;
    this.#view = new DataView(memory.buffer);
    this.#bytes = new Uint8Array(memory.buffer);
    const radix = twoTo(shape.limbBits);
    this.#halves = ((twoTo(shape.limbBits * shape.limbs) - 1n) / (radix - 1n)) * (radix / 2n);
  }

  /** Writes the lowest `limbs` balanced limbs of `value`. */
  write(address: number, lane: Lane, value: bigint, limbs = this.#shape.limbs): void {
    const { arithmetic, limbBits } = this.#shape;
    const half = 2 ** (limbBits - 1);
    const shift = BigInt(limbBits);
    let digits = value + this.#halves;
    for (let i = 0; i < limbs; i++, digits >>= shift) {
      const limb = Number(BigInt.asUintN(limbBits, digits)) - half;
      arithmetic.write(this.#view, address + i * VECTOR, lane, limb);
    }
  }

  read(address: number, lane: Lane, limbs = this.#shape.limbs): bigint {
    const { arithmetic, limbBits } = this.#shape;
    const shift = BigInt(limbBits);
    let value = 0n;
    for (let i = limbs - 1; i >= 0; i--) {
      value = (value << shift) + BigInt(arithmetic.read(this.#view, address + i * VECTOR, lane));
    }
    return value;
  }

  /** Sets both lanes of `limbs` limbs to the number 1. */
  writeOne(address: number, limbs: number): void {
    this.#bytes.fill(0, address, address + limbs * VECTOR);
    this.#shape.arithmetic.write(this.#view, address, 0, 1);
    this.#shape.arithmetic.write(this.#view, address, 1, 1);
  }

  wipe(): void {
    this.#bytes.fill(0);
  }
}
