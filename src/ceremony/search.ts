import { KeymootError } from '../codec/error.ts';
import { at } from '../codec/lists.ts';
import { crtPair } from '../math/crt.ts';
import { twoTo } from '../math/integers.ts';
import { mulOpen } from '../mpc/arithmetic.ts';
import { screen, trialDivide } from './filters.ts';
import type { Candidate, Party } from './party.ts';
import type { Funnel } from './progress.ts';
import type { SearchShape } from './shape.ts';
import { Sieve, type SievedPair } from './sieve.ts';

/** Candidates per four rounds. More would hide latency better and waste more after the winner. */
const BATCH = 384;

/** An honest search runs this long once in 10^13 tries. */
const GIVE_UP_AFTER_MEANS = 30;

/** Yields each candidate that passes the screen. Nearly always, the first is the key's modulus. */
export async function* search(
  party: Party,
  shape: SearchShape,
  count: (added: Partial<Funnel>) => void,
): AsyncGenerator<Candidate, never> {
  const sieve = new Sieve(party, shape);
  const join = crtPair(shape.sieveModulus, shape.openingModulus);
  const [least, limit] = [twoTo(party.terms.bits - 1), twoTo(party.terms.bits)];
  let pairs: SievedPair[] = [];

  for (let tried = 0; tried <= GIVE_UP_AFTER_MEANS * shape.meanCandidates; tried += BATCH) {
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
      throw new KeymootError(
        'A modulus came out the wrong length, so some holder computed wrongly.',
      );
    }

    const rough = await trialDivide(party, opened);
    const likely = await screen(party, rough);
    count({
      opened: opened.length,
      passedTrialDivision: rough.length,
      passedScreen: likely.length,
    });
    yield* likely;

    sieve.keep(drawn, sieved, BATCH);
    pairs = sieve.take();
    count({ sieved: pairs.length });
  }
  throw new KeymootError(
    `The search ran ${GIVE_UP_AFTER_MEANS} times as long as usual, so some holder is computing wrongly.`,
  );
}
