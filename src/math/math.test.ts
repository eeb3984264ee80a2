import { checkPrimeSync, getDiffieHellman } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { oneTo, times } from '../codec/lists.ts';
import { evaluate, lagrangeAtZero } from '../sharing/polynomial.ts';
import { findPrime, seeded } from '../testing/known-factors.ts';
import { flawInMasks } from '../testing/masks.ts';
import { testEngine } from '../testing/parties.ts';
import { plainGcd, plainPow } from '../testing/pooling.ts';
import { crtPair, SmallCrt } from './crt.ts';
import { powers } from './engine.ts';
import { gcd, invert, isUnit, jacobi } from './euclid.ts';
import { hashBelow, hashToChallenge, hashToUnit } from './hash-to.ts';
import { bitLength, factorial, mod, modPow, product, sum } from './integers.ts';
import { crtModulus, primesBelow } from './primes.ts';
import { trialDivide } from './trial-division.ts';

fc.configureGlobal({ seed: 1, numRuns: 300 });

/** Of every length, and often next to a power of two, where leading-bit estimates go wrong. */
const natural = fc.integer({ min: 0, max: 700 }).chain((bits) => {
  const top = 2n ** BigInt(bits);
  return fc.oneof(
    fc.bigInt(0n, top),
    fc.bigInt(-1n, 2n).map((step) => top + step),
  );
});
const integer = fc.tuple(natural, fc.boolean()).map(([x, negative]) => (negative ? -x : x));

describe('Euclid', () => {
  test('gcd agrees with the plain algorithm', () => {
    fc.assert(
      fc.property(
        integer,
        integer,
        natural,
        (a, b, c) => gcd(a * c, b * c) === plainGcd(a * c, b * c),
      ),
      { numRuns: 2000 },
    );
  });

  test('gcd(F_a, F_b) is F_gcd(a, b), on the longest runs there are', () => {
    const f = [0n, 1n];
    while (f.length <= 6000) f.push(f.at(-1) + f.at(-2));
    expect([gcd(f[6000], f[5999]), gcd(f[6000], f[4500])]).toEqual([1n, f[1500]]);
  });

  test('invert gives the inverse, or throws when there is none', () => {
    fc.assert(
      fc.property(
        integer,
        natural.map((m) => m + 2n),
        (x, m) => {
          const coprime = plainGcd(x, m) === 1n;
          expect(isUnit(x, m)).toBe(coprime && x > 0n && x < m);
          if (!coprime) {
            expect(() => invert(x, m)).toThrow(RangeError);
            return;
          }
          const inverse = invert(x, m);
          expect([mod(x * inverse, m), mod(inverse, m)]).toEqual([1n, inverse]);
        },
      ),
    );
  });

  test("jacobi is the product of Euler's criterion over the factors", () => {
    const large = [1n, 3n, 5n, 7n].map((r) => findPrime('jacobi', 200, (p) => p % 8n === r));
    const prime = fc.constantFrom(3n, 5n, 7n, 17n, 2n ** 61n - 1n, ...large);
    fc.assert(
      fc.property(integer, fc.array(prime, { maxLength: 4 }), (a, factors) => {
        const symbols = factors.map((p) => ((plainPow(a, (p - 1n) / 2n, p) + 1n) % p) - 1n);
        return BigInt(jacobi(a, product(factors))) === product(symbols);
      }),
    );
    expect([jacobi(1001n, 9907n), jacobi(19n, 45n), jacobi(8n, 21n)]).toEqual([-1, 1, -1]);
  });

  test('jacobi agrees with the textbook recursion, on all small numbers and on long ones', () => {
    const textbook = (top, bottom) => {
      let [a, n, sign] = [top % bottom, bottom, 1];
      while (a !== 0n) {
        for (; a % 2n === 0n; a /= 2n) if (n % 8n === 3n || n % 8n === 5n) sign = -sign;
        if (a % 4n === 3n && n % 4n === 3n) sign = -sign;
        [a, n] = [n % a, a];
      }
      return n === 1n ? sign : 0;
    };
    const agrees = (a, half) => jacobi(a, 2n * half + 1n) === textbook(a, 2n * half + 1n);
    for (let i = 0n; i < 10_000n; i++) expect(agrees(i % 100n, i / 100n)).toBe(true);
    const long = fc.bigInt(0n, 2n ** 2048n);
    fc.assert(fc.property(long, long, agrees));
  });
});

describe('powers', () => {
  test('modPow agrees with square-and-multiply', () => {
    fc.assert(
      fc.property(
        integer,
        natural,
        natural,
        (b, e, m) => modPow(b, e, m + 1n) === plainPow(b, e, m + 1n),
      ),
    );
    expect(() => modPow(2n, -1n, 7n)).toThrow(RangeError);
  });

  test('modPow finds that 2 has order (p−1)/2 in the 2048-bit group of RFC 3526', () => {
    const group = getDiffieHellman('modp14');
    const p = BigInt(`0x${group.getPrime('hex')}`);
    expect([modPow(2n, (p - 1n) / 2n, p), modPow(3n, p, p)]).toEqual([1n, 3n]);
  });

  test('a negative exponent inverts, modulo the square too', async () => {
    const results = await powers(await testEngine(), [
      { base: 2n, exponent: -3n, modulus: 11n },
      { base: 2n, exponent: -3n, modulus: 11n, squared: true },
    ]);
    expect(results).toEqual([7n, 106n]);
  });
});

test('bitLength counts binary digits', () => {
  fc.assert(
    fc.property(integer, (x) => bitLength(x) === x.toString(2).replace(/^[-0]/, '').length),
  );
});

test('Lagrange weights give n! times the constant term, exactly', () => {
  const points = fc.shuffledSubarray(oneTo(16), { minLength: 1 });
  fc.assert(
    fc.property(points, fc.array(integer, { minLength: 16, maxLength: 16 }), (set, all) => {
      const f = all.slice(0, set.length);
      const terms = set.map((j) => lagrangeAtZero(set, j, factorial(16)) * evaluate(f, BigInt(j)));
      return sum(terms) === 20_922_789_888_000n * f[0];
    }),
  );
});

describe('Chinese remainders', () => {
  test('a pair joins to the number that it came from', () => {
    const [a, b] = [3n ** 200n, 2n ** 127n - 1n];
    const join = crtPair(a, b);
    fc.assert(fc.property(fc.bigInt(0n, a * b - 1n), (x) => join(x % a, x % b) === x));
  });

  test('small moduli split and join, up to the largest that a word allows', () => {
    const moduli = [12, ...primesBelow(8192).slice(2)];
    const crt = new SmallCrt(moduli);
    for (const x of [0n, crt.modulus - 1n, ...seeded('crt').manyBelow(crt.modulus, 50)]) {
      const residues = moduli.map((m) => Number(x % BigInt(m)));
      expect(crt.split(x)).toEqual(residues);
      expect(crt.join(residues)).toBe(x);
    }
    expect(() => new SmallCrt([8209])).toThrow(RangeError);
  });

  test('crtModulus is the shortest product above its floor that passes the bound', () => {
    expect([crtModulus(5, 76n), crtModulus(5, 77n)]).toEqual([77n, 1001n]);
    const large = crtModulus(16, 2n ** 9000n);
    expect([large > 2n ** 9000n, gcd(large, factorial(16))]).toEqual([true, 1n]);
  });
});

describe('trial division', () => {
  test('there are 82,025 primes below 2^20', () => {
    expect(primesBelow(2 ** 20).length).toBe(82_025);
    expect(primesBelow(2000)).toEqual(oneTo(1999).filter((n) => checkPrimeSync(BigInt(n))));
  });

  test('agrees with dividing by each prime', () => {
    const primes = primesBelow(2 ** 20).map(BigInt);
    const numbers = seeded('trial').manyBelow(2n ** 100n, 200);
    const expected = numbers.map((n) => primes.every((p) => n % p !== 0n));
    expect(trialDivide(numbers)).toEqual(expected);
    expect(expected).toContain(true);
  });

  test('stops exactly at 2^20, and keeps the order of a batch too large for one tree', () => {
    const factors = times(300, (i) => [1_048_573n, 1_048_583n, 1_048_571n, 2n, 1n][i % 5]);
    const verdicts = trialDivide(factors.map((f) => f * (2n ** 2203n - 1n)));
    expect(verdicts).toEqual(factors.map((f) => f === 1n || f === 1_048_583n));
    expect(trialDivide([])).toEqual([]);
  });
});

test('hashed numbers fill their range, and hashed units are units', () => {
  const bound = 3n ** 200n;
  expect(
    flawInMasks(
      times(64, (i) => hashBelow(bound, 'd', i)),
      bound,
    ),
  ).toBeUndefined();
  expect(
    flawInMasks(
      times(64, (i) => hashToChallenge('d', i)),
      2n ** 128n,
    ),
  ).toBeUndefined();
  expect(new Set(times(64, (i) => hashToUnit(12n, 'd', i)))).toEqual(new Set([1n, 5n, 7n, 11n]));
});
