// Whether one shared number divides another (Burkhardt et al., Figure 5.1).
import { ProtocolError } from '../codec/failure.ts';
import { at, times } from '../codec/lists.ts';
import type { Engine } from '../math/engine.ts';
import { invert, isUnit } from '../math/euclid.ts';
import { mod, twoTo } from '../math/integers.ts';
import {
  type Calculator,
  mulOpen,
  mulShared,
  multiplyDown,
  type Summing,
} from '../mpc/arithmetic.ts';

/**
 * Primes P > n·2^κ and Q > nP, which make the test exact for a divisor f < 2^κ of N < f·2^κ.
 *
 * Let X in [0, nN) be the sum of the shares of x, and A the sum of those of x/f mod P, so that
 * Af = X + TP. If f divides X, then X/f < P, and A − jP = X/f for some j < n. Conversely,
 * A − jP ≡ X/f (mod Q) gives T ≡ jf (mod Q). As |T − jf| < Q they are equal, so f divides X.
 */
export type Fields = readonly [P: bigint, Q: bigint];

/** One party's share of f over the integers, and its share in [0, N) of g modulo N. */
export interface Division {
  readonly f: bigint;
  readonly g: bigint;
}

const PRIME_SEARCH_STEP = 128;
const found = new Map<string, Fields>();

export async function divisibilityFields(
  engine: Engine,
  parties: number,
  kappa: number,
): Promise<Fields> {
  const label = `${parties} ${kappa}`;
  const known = found.get(label);
  if (known) return known;
  const p = await primeAbove(engine, BigInt(parties) * twoTo(kappa));
  const fields = [p, await primeAbove(engine, BigInt(parties) * p)] as const;
  found.set(label, fields);
  return fields;
}

/** Nobody chooses these numbers, and they are hundreds of bits long, so Fermat's test will do. */
async function primeAbove(engine: Engine, floor: bigint): Promise<bigint> {
  for (let start = (floor + 1n) | 1n; ; start += BigInt(2 * PRIME_SEARCH_STEP)) {
    const odd = times(PRIME_SEARCH_STEP, (i) => start + BigInt(2 * i));
    const isRough = await engine.trialDivide(odd);
    const rough = odd.filter((_, i) => isRough[i]);
    const powers = await engine.pow(rough.map((m) => ({ base: 3n, exponent: m - 1n, modulus: m })));
    if (powers.includes(1n)) return at(rough, powers.indexOf(1n));
  }
}

/**
 * Burkhardt's divisibility test (Figure 5.1): whether f divides g + 1 or g − 1. If it does, nothing
 * else is revealed, not even which. Every opening but the last is uniform, whatever a cheater does.
 */
export async function dividesNeighbour(
  party: Calculator,
  fields: Fields,
  divisions: readonly Division[],
  sumLast?: Summing,
): Promise<boolean[]> {
  const { self, parties } = party.channel;
  const [P, Q] = fields;
  const fs = divisions.map(({ f }) => f);
  const inverses = await shareInverses(party, fields, fs);
  const gs = divisions.map(({ g }) => g);
  const quotients = await mulShared(
    party,
    'divisibility: quotient',
    fields.map((modulus, m) => ({ modulus, x: gs, y: at(inverses, m) })),
  );

  const differences = divisions.map((_, i) => {
    const values = [1n, -1n].flatMap((sign) => {
      // (g ± 1)/f, in one field and in the other.
      const shareIn = (m: number): bigint =>
        mod(at(at(quotients, m), i) + sign * at(at(inverses, m), i), at(fields, m));
      const z = shareIn(0) - shareIn(1);
      return times(parties, (j) => (self === 1 ? z - BigInt(j) * P : z));
    });
    return { modulus: Q, values };
  });
  const halves = await multiplyDown(party, 'divisibility: product', differences, 2);
  const half = (h: number): bigint[] => halves.map(({ values }) => at(values, h));
  const last = { modulus: Q, x: half(0), y: half(1) };
  const opened = await mulOpen(party, 'divisibility', [last], sumLast);
  return opened.flat().map((product) => product === 0n);
}

/** Figure 4.10: r·f is uniform, and once it is open the rᵢ·(rf)⁻¹ share f⁻¹. */
async function shareInverses(
  party: Calculator,
  fields: Fields,
  fs: readonly bigint[],
): Promise<bigint[][]> {
  const batches = fields.map((modulus) => ({
    modulus,
    x: party.rng.manyBelow(modulus, fs.length),
    y: fs,
  }));
  const opened = await mulOpen(party, 'divisibility: invert', batches);
  return batches.map(({ modulus, x }, m) =>
    at(opened, m).map((rf, i) => {
      if (!isUnit(rf, modulus)) {
        throw new ProtocolError({ code: 'zero-factor' });
      }
      return (at(x, i) * invert(rf, modulus)) % modulus;
    }),
  );
}
