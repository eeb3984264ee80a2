import { type Candidate, type Party, shareOfPhi } from '../ceremony/party.ts';
import { ProtocolError } from '../codec/failure.ts';
import { at, times } from '../codec/lists.ts';
import { type Engine, type Power, powers } from '../math/engine.ts';
import { jacobi } from '../math/euclid.ts';
import { hashUntil } from '../math/hash-to.ts';
import { divide } from '../mpc/arithmetic.ts';
import { NTH_ROOTS, nthRootChallenges } from '../paillier/nth-roots.ts';

/** With three prime factors or more, at least half of the values have no such root. */
export const SQUARE_ROOTS = 128;

/**
 * The Boneh–Franklin test in a form that anyone can check. It shows that N is a product of two
 * primes, but not that they are large or secret.
 */
export interface Certificate {
  /** x² ≡ ±y (mod N), for hashed y of Jacobi symbol +1. */
  readonly squareRoots: readonly bigint[];
  /** x^N ≡ y (mod N), for hashed y. */
  readonly nthRoots: readonly bigint[];
}

/** The values y whose roots make up a certificate. */
export interface Challenges {
  readonly forSquareRoots: readonly bigint[];
  readonly forNthRoots: readonly bigint[];
}

/** Each party derives these itself, since the root of a chosen y would factor N. */
export function challengesFor(ceremony: Uint8Array, n: bigint): Challenges {
  const hasSymbolOne = (y: bigint): boolean => jacobi(y, n) === 1;
  return {
    forSquareRoots: times(SQUARE_ROOTS, (i) =>
      hashUntil(hasSymbolOne, n, 'square root', ceremony, i),
    ),
    forNthRoots: nthRootChallenges(n, ceremony),
  };
}

/**
 * Makes the certificate from shares of the factors and of d, and checks it. Veugen (3.3) tests that
 * y^(φ/4) = ±1. With e = (φ+4)/8, x = y^e has x² = ±y, which outsiders can check too. And
 * N·u ≡ 1 (mod φ), so y^u is an N-th root.
 */
export async function certify(party: Party, candidate: Candidate, d: bigint): Promise<Certificate> {
  const { channel, engine } = party;
  const { n } = candidate;
  // The shares of φ mod 8 show only what N does. Those of d mod N are hidden by MulInt's masks.
  const e = await divide(channel, 'divide phi', shareOfPhi(channel, candidate), 8n, -4n);
  const u = -(await divide(channel, 'divide secret', d, n, 1n));

  const challenges = challengesFor(party.ceremony, n);
  const values = await powers(engine, [
    ...raise(challenges.forSquareRoots, e, n),
    ...raise(challenges.forNthRoots, u, n),
  ]);
  const roots = (await channel.reduce('certificate', 'product', [{ modulus: n, values }])).flat();
  const certificate = {
    squareRoots: roots.slice(0, SQUARE_ROOTS),
    nthRoots: roots.slice(SQUARE_ROOTS),
  };
  const flaw =
    (await flawInModulus(engine, n)) ?? (await flawInRoots(engine, n, challenges, certificate));
  if (flaw) throw new ProtocolError({ code: 'bad-certificate', detail: flaw });
  return certificate;
}

/** Why the certificate does not show that N is a product of two primes, if it does not. */
export async function flawInCertificate(
  engine: Engine,
  ceremony: Uint8Array,
  n: bigint,
  certificate: Certificate,
): Promise<string | undefined> {
  return (
    (await flawInModulus(engine, n)) ??
    flawInRoots(engine, n, challengesFor(ceremony, n), certificate)
  );
}

async function flawInModulus(engine: Engine, n: bigint): Promise<string | undefined> {
  if (n < 5n || n % 4n !== 1n) return 'N is not 1 modulo 4';
  const [rough] = await engine.trialDivide([n]);
  if (!rough) return 'N has a small factor';
  // With gcd(p−1, q−1) = 2, base 2 always shows that N is composite.
  const [fermat] = await powers(engine, [{ base: 2n, exponent: n - 1n, modulus: n }]);
  return fermat === 1n ? 'N may be prime' : undefined;
}

async function flawInRoots(
  engine: Engine,
  n: bigint,
  { forSquareRoots, forNthRoots }: Challenges,
  { squareRoots, nthRoots }: Certificate,
): Promise<string | undefined> {
  if (squareRoots.length !== SQUARE_ROOTS || nthRoots.length !== NTH_ROOTS)
    return 'it has the wrong number of roots';
  if ([...squareRoots, ...nthRoots].some((x) => x <= 0n || x >= n)) return 'a root is out of range';
  const squaresFit = squareRoots.every((x, i) => {
    const [square, y] = [(x * x) % n, at(forSquareRoots, i)];
    return square === y || square === n - y;
  });
  if (!squaresFit) return 'a square root is wrong';
  const nthPowers = await engine.pow(raise(nthRoots, n, n));
  return nthPowers.every((y, i) => y === forNthRoots[i]) ? undefined : 'an N-th root is wrong';
}

function raise(bases: readonly bigint[], exponent: bigint, modulus: bigint): Power[] {
  return bases.map((base) => ({ base, exponent, modulus }));
}
