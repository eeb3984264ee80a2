import { at } from '../../codec/lists.ts';
import { BLOCK_WORDS, blocksToHash } from './aes.ts';

const SIDE = 32;

/** Turns 128 columns of bits into blocks: bit c of block j is bit j of column c, lowest bit first. */
export function transpose(columns: readonly Uint32Array[]): Uint32Array<ArrayBuffer> {
  const words = at(columns, 0).length;
  const blocks = blocksToHash(SIDE * words);
  const square = new Int32Array(SIDE);
  for (let w = 0; w < words; w++) {
    for (let part = 0; part < BLOCK_WORDS; part++) {
      for (let c = 0; c < SIDE; c++) {
        square[c] = (columns[SIDE * part + c] as Uint32Array)[w] as number;
      }
      swapCorners(square, 16, 0x0000ffff);
      swapCorners(square, 8, 0x00ff00ff);
      swapCorners(square, 4, 0x0f0f0f0f);
      swapCorners(square, 2, 0x33333333);
      swapCorners(square, 1, 0x55555555);
      for (let j = 0; j < SIDE; j++) {
        blocks[(SIDE * w + j) * BLOCK_WORDS + part] = square[j] as number;
      }
    }
  }
  return blocks;
}

/** One step of Eklundh's method: in each tile of twice this size, swaps the off-diagonal corners. */
function swapCorners(square: Int32Array, size: number, lowHalves: number): void {
  for (let k = 0; k < SIDE; k = (k + size + 1) & ~size) {
    const upper = square[k] as number;
    const lower = square[k + size] as number;
    const difference = ((upper >>> size) ^ lower) & lowHalves;
    square[k] = upper ^ (difference << size);
    square[k + size] = lower ^ difference;
  }
}
