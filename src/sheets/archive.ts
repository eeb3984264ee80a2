import { Inflate } from 'fflate';
import { KeymootError } from '../codec/error.ts';
import { times } from '../codec/lists.ts';

/** Over all the parts that are read. */
const MAX_UNPACKED_BYTES = 128 * 2 ** 20;
/** Deflate expands a thousandfold at most, so one step cannot overshoot a stated size by much. */
const STEP_BYTES = 2 ** 13;
const DIRECTORY_END = 0x06054b50;
const DIRECTORY_END_BYTES = 22;
const STORED = 0;

const CRC_TABLE = Uint32Array.from(
  times(256, (byte) =>
    times(8, () => 0).reduce((crc) => (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0), byte),
  ),
);

interface Part {
  readonly method: number;
  readonly crc: number;
  readonly packedBytes: number;
  readonly size: number;
  readonly offset: number;
}

export function damaged(): KeymootError {
  return new KeymootError('The workbook is damaged or cut short. Save it again.');
}

export function hasPassword(): KeymootError {
  return new KeymootError('The workbook has a password. Save a copy without one.');
}

/** Programs on Windows may write a part's name with backslashes, and in any case. */
function keyOf(name: string): string {
  return name.toLowerCase().replaceAll('\\', '/').replace(/^\//, '');
}

/**
 * The parts of a zip file (PKWARE's APPNOTE, section 4.3). fflate's own reader believes the stated
 * sizes and skips the checksums, so it would let in a bomb or a changed digit.
 */
export class Archive {
  readonly #bytes: Uint8Array;
  readonly #parts = new Map<string, Part>();
  #unpacked = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    let end = bytes.length - DIRECTORY_END_BYTES;
    while (this.#uint(end, 4) !== DIRECTORY_END) end--;
    let at = this.#uint(end + 16, 4);
    for (let left = this.#uint(end + 10, 2); left > 0; left--) {
      const nameEnd = at + 46 + this.#uint(at + 28, 2);
      const name = new TextDecoder().decode(bytes.subarray(at + 46, nameEnd));
      this.#parts.set(keyOf(name), {
        method: this.#uint(at + 10, 2),
        crc: this.#uint(at + 16, 4),
        packedBytes: this.#uint(at + 20, 4),
        size: this.#uint(at + 24, 4),
        offset: this.#uint(at + 42, 4),
      });
      at = nameEnd + this.#uint(at + 30, 2) + this.#uint(at + 32, 2);
    }
  }

  has(name: string): boolean {
    return this.#parts.has(keyOf(name));
  }

  /** Hands over a part piece by piece. */
  read(name: string, take: (piece: Uint8Array) => void): void {
    const part = this.#parts.get(keyOf(name));
    if (!part) throw damaged();
    this.#count(part.size);
    const { offset, packedBytes } = part;
    const start = offset + 30 + this.#uint(offset + 26, 2) + this.#uint(offset + 28, 2);
    const packed = this.#bytes.subarray(start, start + packedBytes);
    let crc = ~0;
    let left = part.size;
    const unpacked = (piece: Uint8Array): void => {
      left -= piece.length;
      if (left < 0) throw damaged();
      for (const byte of piece) crc = (crc >>> 8) ^ (CRC_TABLE[(crc ^ byte) & 0xff] ?? 0);
      take(piece);
    };
    const inflate = new Inflate(unpacked);
    for (let at = 0; at < packed.length; at += STEP_BYTES) {
      const piece = packed.subarray(at, at + STEP_BYTES);
      if (part.method === STORED) unpacked(piece);
      else inflate.push(piece, at + STEP_BYTES >= packed.length);
    }
    if (~crc >>> 0 !== part.crc) throw damaged();
  }

  #count(bytes: number): void {
    this.#unpacked += bytes;
    if (this.#unpacked > MAX_UNPACKED_BYTES) {
      throw new KeymootError(
        `The workbook unpacks to more than ${MAX_UNPACKED_BYTES / 2 ** 20} MB. Save the one sheet that counts as CSV.`,
      );
    }
  }

  #uint(at: number, length: number): number {
    if (at < 0 || at + length > this.#bytes.length) throw damaged();
    let value = 0;
    for (let i = length - 1; i >= 0; i--) value = value * 256 + (this.#bytes[at + i] ?? 0);
    return value;
  }
}
