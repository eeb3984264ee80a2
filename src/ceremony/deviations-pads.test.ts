import { describe, expect, test } from 'vitest';
import { packResidues, unpackResidues } from '../codec/residues.ts';
import { invert } from '../math/euclid.ts';
import { modPow, productMod } from '../math/integers.ts';
import { rigDraws } from '../testing/cheater.ts';
import { expectStopped, SETTINGS, stage } from '../testing/staging.ts';
import { groupModulus } from './elgamal/group.ts';
import { commitToPads } from './pads.ts';

const MODULUS = groupModulus(256);
const HALF = ((MODULUS - 1n) / 2n + 1n) / 2n;
const PAD_BOUND = 2n ** 256n;

/** Adds to the pad u, which is the first secret of its length. */
function shiftPad({ party }, by) {
  let isFirst = true;
  rigDraws(party, (value, bound) => {
    if (bound !== PAD_BOUND || !isFirst) return value;
    isFirst = false;
    return value + by;
  });
}

/** A pad that ends in ½, with masks that are made to fit if the challenge bits are as guessed. */
function halfPad(guesses, seen = []) {
  return (cheater) => {
    shiftPad(cheater, HALF);
    const lessHalf = invert(modPow(2n, HALF, MODULUS), MODULUS);
    cheater.onSum('bit proof: masks', ([halves]) => {
      for (const [k, guess] of guesses.entries()) if (guess) halves[2 * k + 1] *= lessHalf;
    });
    // Its own response shows the bit, and goes out without the half.
    const reduce = cheater.party.channel.reduce;
    cheater.party.channel.reduce = (tag, how, [first, ...rest]) => {
      if (tag !== 'bit proof: respond') return reduce(tag, how, [first, ...rest]);
      seen.push(...first.values.map((y) => y >= HALF));
      return reduce(tag, how, [{ ...first, values: first.values.map((y) => y % HALF) }, ...rest]);
    };
  };
}

/** Opens its seal to elements that undo the honest holders'. */
const cancel = (tag) => (cheater) =>
  cheater.onBroadcast(`${tag}: unseal`, (letter, others) => {
    const like = [{ modulus: MODULUS, values: Array((letter.length - 32) / 384).fill(0n) }];
    const theirs = others.map((one) => unpackResidues(one.subarray(32), like)[0]);
    const values = like[0].values.map((_, i) =>
      invert(
        productMod(
          theirs.map((elements) => elements[i]),
          MODULUS,
        ),
        MODULUS,
      ),
    );
    letter.set(packResidues([{ modulus: MODULUS, values }]), 32);
    return letter;
  });

describe.each(SETTINGS)('in %s, before any search,', (setting) => {
  test.each([
    ['cancels the honest keys', cancel('pad key'), 'broken-seal', 'pad key: unseal'],
    ['cancels the honest pads', cancel('pads'), 'broken-seal', 'pads: unseal'],
    [
      'seals a key of 0',
      (cheater) => cheater.onSeal('pad key', ([key]) => key.fill(0n)),
      'zero-element',
      'pad key: unseal',
    ],
    [
      'makes one mask 0',
      (cheater) => cheater.onSum('bit proof: masks', ([halves]) => halves.fill(0n, 9, 10)),
      'zero-element',
      'bit proof: masks',
    ],
    [
      'uses a huge pad',
      (cheater) => shiftPad(cheater, 2n ** 400n),
      'bad-bit-proof',
      'bit proof: respond',
    ],
    [
      'shifts two responses by +1 and −1',
      (cheater) => cheater.onSum('bit proof: respond', ([y]) => [y[0]++, y[1]--]),
      'bad-bit-proof',
      'bit proof: respond',
    ],
    [
      'spoils the first half of a mask',
      (cheater) => cheater.onSum('bit proof: masks', ([halves]) => halves[0]++),
      'bad-bit-proof',
      'bit proof: respond',
    ],
  ])('a holder is stopped who %s', async (_, deviate, code, tag) => {
    expectStopped(await stage(setting, deviate), code, tag);
  });

  test('a pad that ends in ½ passes only if all 48 bits are guessed', async () => {
    // The seeds are fixed, so a first run tells the cheater what no real one can know.
    const bits = [];
    expectStopped(await stage(setting, halfPad([], bits)), 'bad-bit-proof', 'bit proof: respond');
    expect([bits.length, new Set(bits).size]).toEqual([48, 2]);
    const allButOne = halfPad(bits.with(47, !bits[47]));
    expectStopped(await stage(setting, allButOne), 'bad-bit-proof', 'bit proof: respond');
    const { ends } = await stage(setting, halfPad(bits), { steps: commitToPads });
    expect(ends.map(({ failure }) => failure)).toEqual([undefined, undefined]);
  });

  test('a change of sign is harmless, since elements are compared up to it', async () => {
    const negate = (ours) => ours[0].splice(0, 1, -ours[0][0]);
    const { ends } = await stage(setting, (cheater) => {
      for (const tag of ['pad key', 'pads', 'multiply pads', 'decrypt product']) {
        cheater.onSeal(tag, negate);
      }
    });
    expect(ends.map(({ failure }) => failure)).toEqual([undefined, undefined]);
  });
});
