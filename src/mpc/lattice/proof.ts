// That a batch's sums have short secrets behind them, after TopGear (Baum, Cozzo and Smart). See
// "The proof" in docs/protocol/multipliers.md. Every party makes every check itself.
import { equalBytes } from '../../codec/bytes.ts';
import { ProtocolError } from '../../codec/failure.ts';
import { digest } from '../../codec/hash.ts';
import { at, times } from '../../codec/lists.ts';
import { max, twoTo } from '../../math/integers.ts';
import { Rng, SEED_BYTES } from '../../math/rng.ts';
import { sumWords } from '../channel.ts';
import { joinWords, packWords, splitWords, type Words } from '../words.ts';
import { addPlaintext, encryptionTerm, type PublicElements, productTerm } from './encryption.ts';
import { drawError, drawLimbs } from './noise.ts';
import { bucketModuli, DEGREE } from './parameters.ts';
import type { Ring, Rings } from './ring.ts';
import { type Maker, publicElement, publicElements, type TripleBatch } from './triples.ts';

/** Each lets a cheater through once in 2δ. */
const MASKS = 3;
const SLOT_CHALLENGE_BITS = 16;
const SLOT_MASK_BITS = 65;

/** The short parts of a witness, in this order: s, u, and the errors of k, d, c and d′. */
const SHORT_PARTS = 6;

/** A mask's coefficients are in ±2^(bits − 1), and a response is sent modulo so many primes. */
const SHORT = { bits: 70, primes: 3 } as const;
const LONG = { bits: 405, primes: 14 } as const;

/** A witness, a mask or a response, as slots. */
interface Parts {
  readonly short: readonly Words[];
  readonly b: Words;
  /** Modulo P. */
  readonly halfA: Words;
}

/** What defines Φ. */
interface Relation extends PublicElements {
  readonly hPrime: Words;
  /** ε and ε′, modulo P. */
  readonly weights: readonly Words[];
}

export async function proveBatch(maker: Maker, batch: TripleBatch): Promise<void> {
  const { channel, rings, rng, sealed } = maker;
  const hPrime = await publicElement(rings, batch.seed, 2);
  const eR = drawError(rng);
  const { weights, remainder } = await checkSlots(maker, batch, hPrime, eR);
  const relation = { ...(await publicElements(rings, batch.seed)), hPrime, weights };

  // A mask is drawn again from its seed, and a sum is kept as a digest: together they would take 130 MB.
  const seeds = times(MASKS, () => rng.bytes(SEED_BYTES));
  const commitments: Uint8Array[] = [];
  for (const seed of seeds) {
    for (const term of image(rings, relation, drawMask(rings, seed, rings.whole, rings.whole))) {
      commitments.push(await digest(packWords(await sumWords(channel, 'lattice: mask', term))));
    }
  }

  const challenges = (await sealed.toss('lattice: challenge')).manyBelow(BigInt(2 * DEGREE), MASKS);
  const { k, d, c } = batch.sums;
  for (const [m, seed] of seeds.entries()) {
    const monomial = monomialOf(rings.whole, Number(at(challenges, m)));
    const response = await respond(maker, batch, eR, seed, monomial);
    const statement = [k, d, c, remainder].values();
    for (const place of image(rings, relation, response)) {
      rings.whole.addProduct(place, monomial, statement.next().value as Words, -1n);
      if (!equalBytes(await digest(packWords(place)), commitments.shift() as Uint8Array)) {
        throw new ProtocolError({ code: 'bad-lattice-proof' });
      }
    }
  }
}

/**
 * Opens y = r + εa + ε′b, and checks that its slots are small, or a large a or b could outgrow the
 * mask on a product. Gives d′ − Δy, with which the proof ties y to the a and b that were used.
 */
async function checkSlots(
  { channel, rings, rng, sealed }: Maker,
  { secrets }: TripleBatch,
  hPrime: Words,
  eR: Int32Array,
): Promise<{ weights: Words[]; remainder: Words }> {
  const { whole, plain } = rings;
  const largest = bucketModuli(channel.parties).reduce(max);
  const maskBound = twoTo(SLOT_MASK_BITS) * largest;
  const r = plain.fromIntegers(rng.manyBelow(maskBound, DEGREE));
  const term = encryptionTerm(rings, hPrime, whole.fromSmall(secrets.s), whole.fromSmall(eR), r);
  const encrypted = await sumWords(channel, 'lattice: slot mask', term);

  const coin = await sealed.toss('lattice: slots');
  const weights = times(2, () => plain.fromLimbs(drawLimbs(coin, SLOT_CHALLENGE_BITS)));
  const y = await sumWords(channel, 'lattice: slots', addWeighted(plain, r, weights, secrets, 1n));
  const bound = 2n * BigInt(channel.parties) * maskBound;
  if (plain.toIntegers(y).some((slot) => slot >= bound)) {
    throw new ProtocolError({ code: 'large-slot' });
  }
  return {
    weights,
    remainder: addPlaintext(rings, encrypted, plain.addScaled(plain.zero(), -1n, y)),
  };
}

/** Adds sign·(2εā + ε′b) to `total`, modulo P. */
function addWeighted(
  plain: Ring,
  total: Words,
  weights: readonly Words[],
  { halfA, b }: Omit<Parts, 'short'>,
  sign: bigint,
): Words {
  plain.addProduct(total, at(weights, 0), halfA, 2n * sign);
  return plain.addProduct(total, at(weights, 1), plain.within(b), sign);
}

/** Φ, place by place. It uses up the errors. */
function* image(rings: Rings, relation: Relation, parts: Parts): Generator<Words> {
  const { plain } = rings;
  const part = (i: number): Words => at(parts.short, i);
  const [s, u] = [part(0), part(1)];
  yield encryptionTerm(rings, relation.g, s, part(2));
  yield encryptionTerm(rings, relation.h, s, part(3), parts.halfA);
  yield productTerm(rings, relation, parts.b, u, part(4));
  const weighted = addWeighted(plain, plain.zero(), relation.weights, parts, -1n);
  yield encryptionTerm(rings, relation.hPrime, s, part(5), weighted);
}

function drawMask({ plain }: Rings, seed: Uint8Array, forShort: Ring, forLong: Ring): Parts {
  const rng = new Rng(seed);
  return {
    short: times(SHORT_PARTS, () => forShort.fromCentred(drawLimbs(rng, SHORT.bits), SHORT.bits)),
    b: forLong.fromCentred(drawLimbs(rng, LONG.bits), LONG.bits),
    halfA: plain.uniform(rng),
  };
}

/** X^j, for j below 2δ. */
function monomialOf(ring: Ring, j: number): Words {
  const coefficients = new Int32Array(DEGREE);
  coefficients[j % DEGREE] = j < DEGREE ? 1 : -1;
  return ring.fromSmall(coefficients);
}

/** Sums mask + X^j·witness, checks that it is short, and gives those integers modulo Q. */
async function respond(
  { channel, rings }: Maker,
  { secrets }: TripleBatch,
  eR: Int32Array,
  seed: Uint8Array,
  monomial: Words,
): Promise<Parts> {
  const { whole, plain } = rings;
  const [short, long] = [whole.slice(0, SHORT.primes), whole.slice(0, LONG.primes)];
  const mask = drawMask(rings, seed, short, long);
  const term = (ring: Ring, masking: Words, secret: Words): Words =>
    ring.addProduct(masking, ring.within(monomial), secret);
  const { s, u, eK, eD, v } = secrets;
  const ofShort = [s, u, eK, eD, v, eR].map((part, i) =>
    term(short, at(mask.short, i), short.fromSmall(part)),
  );
  const sums = {
    short: await sumWords(channel, 'lattice: short', joinWords(ofShort)),
    b: await sumWords(channel, 'lattice: long', term(long, mask.b, plain.extend(secrets.b, long))),
    halfA: await sumWords(channel, 'lattice: plain', term(plain, mask.halfA, secrets.halfA)),
  };

  const read = (ring: Ring, element: Words, bits: number): Words => {
    const bound = BigInt(channel.parties + 1) * twoTo(bits - 1);
    const extended = ring.extendShort(element, whole, bound);
    if (!extended) throw new ProtocolError({ code: 'long-response' });
    return extended;
  };
  return {
    short: splitWords(sums.short, SHORT_PARTS).map((part) => read(short, part, SHORT.bits)),
    b: read(long, sums.b, LONG.bits),
    halfA: sums.halfA,
  };
}
