// The search for a modulus, in batches (Veugen, Attema and Spini, 3.2; Chen et al., Figure 3).
import { ProtocolError } from '../codec/failure.ts';
import { at } from '../codec/lists.ts';
import { DEFAULT_TEST, type TestName } from '../keys/terms.ts';
import { crtPair } from '../math/crt.ts';
import { twoTo } from '../math/integers.ts';
import { mulOpen } from '../mpc/arithmetic.ts';
import { dropSmallFactors, screen } from './filters.ts';
import { millerRabin } from './miller-rabin.ts';
import type { Candidate, Party } from './party.ts';
import type { Funnel } from './progress.ts';
import type { SearchShape } from './shape.ts';
import { Sieve, type SievedPair } from './sieve.ts';

/** Candidates per four rounds. More would hide latency better and waste more after the winner. */
const BATCH = 384;

/** An honest search runs this long once in 10^13 tries. */
const GIVE_UP_AFTER_MEANS = 30;

/** A test that computes for long between its rounds may run `meanwhile` there. */
type Test = (
  party: Party,
  candidates: readonly Candidate[],
  meanwhile?: () => Promise<void>,
) => Promise<Candidate[]>;

/** Boneh and Franklin's test is the screen and then the certificate, which every modulus gets. */
const TESTS: Readonly<Record<TestName, Test>> = {
  'boneh-franklin': screen,
  'miller-rabin': millerRabin,
};

type Count = (added: Partial<Funnel>) => void;

/** Yields each candidate that passes the test. Nearly always, the first is the key's modulus. */
export async function* search(
  party: Party,
  shape: SearchShape,
  count: Count,
): AsyncGenerator<Candidate, never> {
  const batches = openModuli(party, shape, count);
  const test = TESTS[party.terms.test ?? DEFAULT_TEST];
  const waiting: Candidate[][] = [];
  const openBatch = async (): Promise<void> => void waiting.push((await batches.next()).value);

  for (let tried = 0; tried <= GIVE_UP_AFTER_MEANS * shape.meanCandidates; tried += BATCH) {
    if (waiting.length === 0) await openBatch();
    const opened = waiting.splice(0).flat();
    const rough = await dropSmallFactors(party, opened);
    const likely = await test(party, rough, party.multiplier.isLight ? openBatch : undefined);
    count({
      opened: opened.length,
      passedTrialDivision: rough.length,
      passedScreen: likely.length,
    });
    yield* likely;
  }
  throw new ProtocolError({ code: 'search-too-long' });
}

/**
 * Batches of sieved moduli (Diogenes, Figure 3; Veugen, 3.2). The first is empty, since nothing has
 * been sieved yet.
 */
async function* openModuli(
  party: Party,
  shape: SearchShape,
  count: Count,
): AsyncGenerator<Candidate[], never> {
  const sieve = new Sieve(party, shape);
  const join = crtPair(shape.sieveModulus, shape.openingModulus);
  const [least, limit] = [twoTo(party.terms.bits - 1), twoTo(party.terms.bits)];
  let pairs: SievedPair[] = [];

  for (;;) {
    // One multiplication opens this batch's moduli and sieves for the next.
    const drawn = sieve.draw(BATCH);
    const [residues = [], ...sieved] = await mulOpen(party, 'search', [
      { modulus: shape.openingModulus, x: pairs.map(({ p }) => p), y: pairs.map(({ q }) => q) },
      ...drawn,
    ]);
    const opened = pairs.map(({ p, q, residue }, i) => ({
      n: join(residue, at(residues, i)),
      p,
      q,
    }));
    if (opened.some(({ n }) => n < least || n >= limit)) {
      throw new ProtocolError({ code: 'wrong-length' });
    }
    yield opened;

    sieve.keep(drawn, sieved, BATCH);
    pairs = sieve.take();
    count({ sieved: pairs.length });
  }
}
