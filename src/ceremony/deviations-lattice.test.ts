import { expect, test } from 'vitest';
import { bitLength } from '../math/integers.ts';
import { loadRings } from '../mpc/lattice/ring.ts';
import { rigDraws } from '../testing/cheater.ts';
import { watchProducts } from '../testing/meddling.ts';
import { expectStopped, stage, wholeCeremony } from '../testing/staging.ts';

const { whole } = await loadRings();
const LATTICE = { parties: 2, multiplier: 'lattice' };

/** Noise that is below Δ/2 and leaves every product right, but spells out the secret key. */
function addNoise(cheater, isDue) {
  const noise = whole.forward(whole.fromIntegers([2n ** 515n]));
  cheater.onRingSum(
    'lattice: multiply',
    (ours) => isDue() && whole.addScaled(ours, 1n, noise),
    true,
  );
}

const count = ({ posts }, wanted) => posts[0].filter(({ tag }) => tag === wanted).length;

test("noise in the winner's batch is found before the inversion, and its sender is named", async () => {
  const staged = await stage('a mesh', (cheater) => addNoise(cheater, () => true), LATTICE);
  expectStopped(staged, 'bad-lattice-proof', 'lattice: plain');
  expect([count(staged, 'leaf'), count(staged, 'invert: mask')]).toEqual([1, 0]);
});

test("after a rejected winner, the next winner's batch is proved too", async () => {
  const steps = (party) => {
    let betas = 0;
    rigDraws(party, (value, bound) => (bitLength(bound) === 1024 && betas++ === 0 ? 0n : value));
    return wholeCeremony(party);
  };
  const deviate = (cheater) => {
    let isSecond = false;
    cheater.onSeal('invert', () => (isSecond = true));
    addNoise(cheater, () => isSecond);
  };
  const staged = await stage('a star', deviate, { ...LATTICE, steps, bits: 1024 });
  expectStopped(staged, 'bad-lattice-proof', 'lattice: plain');
  expect([count(staged, 'leaf'), count(staged, 'invert: mask')]).toEqual([2, 1]);
});

test('a spoilt batch with no winner leaves nothing of itself in the key', async () => {
  const sieved = [];
  const opened = [];
  const steps = (party, isCheating) => {
    const { supplier } = party.multiplier;
    const make = supplier.make;
    supplier.make = async (orders) => {
      const supply = await make(orders);
      const products = watchProducts({ multiplier: supply });
      if (!isCheating)
        [sieved, opened].map((list, i) => list.push(() => products(['sieve', 'search'][i])));
      return supply;
    };
    return wholeCeremony(party);
  };
  let batches = 0;
  const deviate = (cheater) => {
    addNoise(cheater, () => ++batches === 1);
    cheater.onSum('trial division', (ours, _, others) => ours.splice(0, 1, others[0]));
  };
  const staged = await stage('a star', deviate, { ...LATTICE, steps, bits: 1024 });
  expect(staged.ends[0].failure).toBeUndefined();
  expect(count(staged, 'lattice: challenge: seal')).toBe(1);

  // Residues are mended one prime at a time, so a share is compared at the few largest only.
  const part = (x) => x % (331n * 337n * 347n * 349n);
  const drawnIn = (batch) => new Set(sieved[batch]().at(-1).x.map(part));
  const shares = opened.at(-1)()[0].x.map(part);
  const fraction = (batch, drawn = drawnIn(batch)) =>
    shares.filter((x) => drawn.has(x)).length / shares.length;
  expect(fraction(0)).toBe(0);
  expect(fraction(sieved.length - 1)).toBeGreaterThan(0.9);
});
