import { checkPrimeSync } from 'node:crypto';
import { screen } from '../src/ceremony/filters.ts';
import { basesPerFactor, errorBits, millerRabin } from '../src/ceremony/miller-rabin.ts';
import { type Candidate, type Party, shareOfPhi } from '../src/ceremony/party.ts';
import { at, times } from '../src/codec/lists.ts';
import { challengesFor, SQUARE_ROOTS } from '../src/keys/certificate.ts';
import type { MultiplierName } from '../src/keys/terms.ts';
import { powers } from '../src/math/engine.ts';
import type { SignedChannel } from '../src/mpc/signed-channel.ts';
import { candidateOf, findPrime, seeded } from '../src/testing/known-factors.ts';
import { runSteps, testEngine } from '../src/testing/parties.ts';

/** Burkhardt's two settings: an honest majority, and a dishonest one. */
const CASES: readonly { multiplier: MultiplierName; parties: number }[] = [
  { multiplier: 'replicated', parties: 3 },
  { multiplier: 'ot', parties: 2 },
];

/** About what trial division leaves of one batch of the search. */
const BAD_CANDIDATES = 90;
const REPEATS = 2;

/** For one candidate and one party. */
interface Price {
  readonly cpuMs: number;
  readonly bytes: number;
}

type Prices = Readonly<Record<'bonehFranklin' | 'millerRabin', Price>>;

interface Comparison {
  readonly reject: Prices;
  readonly accept: Prices;
  /** A search's worth of rejections, and one acceptance: Miller–Rabin's time over the other's. */
  readonly searchRatio: number;
}

export interface TestsReport {
  readonly millerRabinErrorBits: number;
  readonly bonehFranklinErrorBits: number;
  readonly under: Readonly<Record<string, Comparison>>;
}

type Test = (party: Party, candidates: readonly Candidate[]) => Promise<Candidate[]>;

/** All of Boneh and Franklin's rounds: the screen, then the square roots of the certificate. */
const bonehFranklin: Test = async (party, candidates) => {
  const { ceremony, channel, engine } = party;
  const passed = await screen(party, candidates);
  for (const candidate of passed) {
    const { n: modulus } = candidate;
    // As long as the real share of (5φ + 4)/24, which comes out of the inversion.
    const exponent = (5n * shareOfPhi(channel, candidate)) / 24n;
    const bases = challengesFor(ceremony, modulus).forSquareRoots;
    const values = await powers(
      engine,
      bases.map((base) => ({ base, exponent, modulus })),
    );
    await channel.reduce('certificate', 'product', [{ modulus, values }]);
  }
  return passed;
};

/** The parties share this thread and keep in step, so its time is theirs together. */
async function priceOf(
  party: Party,
  test: Test,
  candidates: readonly Candidate[],
  good: number,
): Promise<Price> {
  const channel = party.channel as SignedChannel;
  const run = async (): Promise<void> => {
    if ((await test(party, candidates)).length !== good) throw new Error('A verdict was wrong.');
  };
  await run();
  const [cpu, bytes] = [process.cpuUsage(), channel.bytesSent];
  for (let i = 0; i < REPEATS; i++) await run();
  const { user, system } = process.cpuUsage(cpu);
  const count = REPEATS * candidates.length;
  return {
    cpuMs: (user + system) / 1000 / count / channel.parties,
    bytes: Math.round((channel.bytesSent - bytes) / count),
  };
}

/** Composites shaped like the factors that reach the test: 11 modulo 12, with no small factor. */
async function roughNumbers(bits: number, count: number): Promise<bigint[]> {
  const drawn = seeded('rough numbers')
    .manyBelow(2n ** BigInt(bits - 2) / 12n, 16 * count)
    .map((x) => 3n * 2n ** BigInt(bits - 2) + 12n * x + 11n);
  const isRough = await (await testEngine()).trialDivide(drawn);
  return drawn.filter((x, i) => isRough[i] && !checkPrimeSync(x)).slice(0, count);
}

/** What each test costs to reject a candidate and to accept one, as Burkhardt compares them. */
export async function compareTests(bits: number): Promise<TestsReport> {
  const [p, q] = ['p', 'q'].map((label) => findPrime(label, bits / 2, (x) => x % 12n === 11n));
  const rough = await roughNumbers(bits / 2, 2 * BAD_CANDIDATES);
  const under: Record<string, Comparison> = {};
  for (const chosen of CASES) {
    const results = await runSteps({ ...chosen, bits }, async (party) => {
      const both = async (candidates: readonly Candidate[], good: number): Promise<Prices> => ({
        bonehFranklin: await priceOf(party, bonehFranklin, candidates, good),
        millerRabin: await priceOf(party, millerRabin, candidates, good),
      });
      const bad = times(BAD_CANDIDATES, (i) =>
        candidateOf(party, at(rough, 2 * i), at(rough, 2 * i + 1)),
      );
      return { reject: await both(bad, 0), accept: await both([candidateOf(party, p, q)], 1) };
    });
    const { reject, accept } = at(results, 0);
    // Of the numbers with no factor below 2^20, one in this many is prime, by Mertens's theorem.
    const tested = (bits / 2 / 20 / 1.781) ** 2;
    const search = (name: keyof Prices): number => tested * reject[name].cpuMs + accept[name].cpuMs;
    // The certificate is made whichever test is chosen.
    const searchRatio =
      (search('millerRabin') + accept.bonehFranklin.cpuMs) / search('bonehFranklin');
    under[chosen.multiplier] = { reject, accept, searchRatio };
  }
  return {
    millerRabinErrorBits: errorBits(bits, basesPerFactor(bits)),
    bonehFranklinErrorBits: SQUARE_ROOTS,
    under,
  };
}
