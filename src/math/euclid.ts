import { abs, bitLength, mod } from './integers.ts';

/** The matrix [a b; c d] that takes (x, y) several Euclidean steps forward. */
type Steps = readonly [bigint, bigint, bigint, bigint];

/** Quotients and cofactors from this many leading bits stay exact in a double. */
const LEADING_BITS = 50;

/** Lehmer's method (Knuth, 4.5.2, algorithm L): as many steps as the leading bits decide. */
function leadingSteps(top: number, bottom: number): Steps | undefined {
  let [x, y, a, b, c, d] = [top, bottom, 1, 0, 0, 1];
  while (y + c !== 0 && y + d !== 0) {
    const q = Math.floor((x + a) / (y + c));
    if (q !== Math.floor((x + b) / (y + d))) break;
    const nextC = a - q * c;
    const nextD = b - q * d;
    const nextY = x - q * y;
    a = c;
    b = d;
    x = y;
    c = nextC;
    d = nextD;
    y = nextY;
  }
  return b === 0 ? undefined : [BigInt(a), BigInt(b), BigInt(c), BigInt(d)];
}

/** Runs Euclid's algorithm on larger ≥ smaller ≥ 0, reports each matrix and returns the gcd. */
function euclid(larger: bigint, smaller: bigint, onSteps?: (steps: Steps) => void): bigint {
  let [x, y] = [larger, smaller];
  let shift = Math.max(0, bitLength(x) - LEADING_BITS);
  while (y !== 0n) {
    // x only shrinks, so its length follows from what is left above the last shift.
    const left = Number(x >> BigInt(shift));
    const length = left === 0 ? bitLength(x) : shift + Math.floor(Math.log2(left)) + 1;
    shift = Math.max(0, length - LEADING_BITS);
    const by = BigInt(shift);
    const steps = leadingSteps(Number(x >> by), Number(y >> by)) ?? [0n, 1n, 1n, -(x / y)];
    const next = steps[0] * x + steps[1] * y;
    y = steps[2] * x + steps[3] * y;
    x = next;
    onSteps?.(steps);
  }
  return x;
}

export function gcd(a: bigint, b: bigint): bigint {
  const [x, y] = [abs(a), abs(b)];
  return x < y ? euclid(y, x) : euclid(x, y);
}

/** Whether 0 < x < m and x has an inverse modulo m. */
export function isUnit(x: bigint, m: bigint): boolean {
  return x > 0n && x < m && gcd(x, m) === 1n;
}

/** x⁻¹ mod m. Throws if there is none, so check untrusted values with `isUnit` first. */
export function invert(x: bigint, m: bigint): bigint {
  let [u, v] = [0n, 1n];
  const divisor = euclid(m, mod(x, m), ([a, b, c, d]) => {
    [u, v] = [a * u + b * v, c * u + d * v];
  });
  if (divisor !== 1n) throw new RangeError('The number has no inverse.');
  return mod(u, m);
}

/** The Jacobi symbol (a/n) for odd n > 0. */
export function jacobi(a: bigint, n: bigint): -1 | 0 | 1 {
  const lowBits = (value: bigint): number => Number(BigInt.asUintN(30, value));
  let [x, y] = [mod(a, n), n];
  let negative = false;
  while (x !== 0n) {
    const low = lowBits(x);
    const zeros = low === 0 ? 30 : 31 - Math.clz32(low & -low);
    const yMod8 = lowBits(y) & 7;
    if (zeros > 0) x >>= BigInt(zeros);
    if (zeros % 2 === 1 && (yMod8 === 3 || yMod8 === 5)) negative = !negative;
    if (low === 0) continue;
    if ((lowBits(x) & yMod8 & 3) === 3) negative = !negative;
    [x, y] = [y % x, x];
  }
  if (y !== 1n) return 0;
  return negative ? -1 : 1;
}
