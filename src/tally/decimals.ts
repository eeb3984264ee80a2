import { KeymootError, refusalIn } from '../codec/error.ts';
import { toPlainText } from '../codec/text.ts';
import { abs } from '../math/integers.ts';
import { formatDecimal, onOneScale, tenTo } from '../paillier/decimal.ts';
import type { Column } from './definition.ts';

/** A mean has this many more decimal places than its column. */
const MEAN_PLACES = 2;

/** 1250 with two places is "12.50". */
export function decimalText(mantissa: bigint, places: number): string {
  return formatDecimal({ mantissa, places });
}

/** Halves are rounded away from zero. */
export function meanText(total: bigint, rows: bigint, places: number): string {
  const size = (2n * abs(total) * tenTo(MEAN_PLACES) + rows) / (2n * rows);
  return decimalText(total < 0n ? -size : size, places + MEAN_PLACES);
}

export function boundsText({ low, high, places }: Column): string {
  return `${decimalText(low, places)} to ${decimalText(high, places)}`;
}

/** A column has the decimal places of whichever bound is written with more. */
export function columnFromBounds(name: string, lowest: string, highest: string): Column {
  try {
    const { mantissas, places } = onOneScale([lowest, highest]);
    const [low, high] = mantissas as [bigint, bigint];
    return { name, low, high, places };
  } catch (error) {
    throw new KeymootError(`The bounds of "${toPlainText(name)}": ${refusalIn(error).message}`);
  }
}
