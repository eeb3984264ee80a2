// Protocol 1's gcd test, inversion and certificate, none of which checks a holder's inputs.
import { ProtocolError } from '../../codec/failure.ts';
import { at, times } from '../../codec/lists.ts';
import { secretShareBound } from '../../keys/bounds.ts';
import {
  type Certificate,
  challengesFor,
  flawInCertificate,
  raise,
  SQUARE_ROOTS,
} from '../../keys/certificate.ts';
import { powers } from '../../math/engine.ts';
import { gcd, invert, isUnit } from '../../math/euclid.ts';
import { mod } from '../../math/integers.ts';
import { crtModulus } from '../../math/primes.ts';
import { mulOpen } from '../../mpc/arithmetic.ts';
import type { Channel } from '../../mpc/channel.ts';
import { withoutTwosAndThrees } from '../inversion.ts';
import { type Candidate, type Party, shareOfPhi } from '../party.ts';

const GCD_ROUNDS = 4;

/** A share of d, with d ≡ 0 (mod φ) and d ≡ 1 (mod N). Gives nothing if the candidate is rejected. */
export async function shareSecret(party: Party, candidate: Candidate): Promise<bigint | undefined> {
  if (!(await passesGcdTest(party, candidate))) return undefined;
  const { channel, rng } = party;
  const { n } = candidate;
  const multiply = async (tag: string, modulus: bigint, y: bigint, z = 0n): Promise<bigint> => {
    const batch = { modulus, x: [shareOfPhi(channel, candidate)], y: [y], z: [z] };
    return at((await mulOpen(party, tag, [batch])).flat(), 0);
  };
  const beta = rng.below(n);
  const theta = await multiply('invert', n, beta);
  if (!isUnit(theta, n)) return undefined;

  const bound = secretShareBound(channel.parties, n);
  const mask = rng.below(bound / BigInt(channel.parties + 1));
  const psi = (beta * invert(theta, n)) % n;
  const masked = await multiply('secret', crtModulus(channel.parties, bound), psi, mask);
  if (masked >= bound) throw new ProtocolError({ code: 'value-too-large', tag: 'secret' });
  return channel.self === 1 ? masked - mask : -mask;
}

async function passesGcdTest(party: Party, { n, p }: Candidate): Promise<boolean> {
  const w = withoutTwosAndThrees(n - 1n);
  const pLessOne = party.channel.self === 1 ? p - 1n : p;
  const opened = await mulOpen(party, 'gcd test', [
    { modulus: w, x: party.rng.manyBelow(w, GCD_ROUNDS), y: times(GCD_ROUNDS, () => pLessOne) },
  ]);
  return opened.flat().reduce(gcd, w) === 1n;
}

/** With e = (φ+4)/8, x = y^e has x² = ±y. And N·u ≡ 1 (mod φ), so y^u is an N-th root. */
export async function certifyOnTrust(
  party: Party,
  candidate: Candidate,
  d: bigint,
): Promise<Certificate> {
  const { ceremony, channel, engine } = party;
  const { n } = candidate;
  const e = await divide(channel, 'divide phi', shareOfPhi(channel, candidate), 8n, -4n);
  const u = -(await divide(channel, 'divide secret', d, n, 1n));
  const challenges = challengesFor(ceremony, n);
  const values = await powers(engine, [
    ...raise(challenges.forSquareRoots, e, n),
    ...raise(challenges.forNthRoots, u, n),
  ]);
  const roots = (await channel.reduce('certificate', 'product', [{ modulus: n, values }])).flat();
  const certificate = { nthRoots: roots.splice(SQUARE_ROOTS), squareRoots: roots };
  const flaw = await flawInCertificate(engine, ceremony, n, certificate, challenges);
  if (flaw) throw new ProtocolError({ code: 'bad-certificate', detail: flaw });
  return certificate;
}

/** Shares of (Σx − remainder)/divisor. It publishes each share modulo the divisor. */
async function divide(
  channel: Channel,
  tag: string,
  x: bigint,
  divisor: bigint,
  remainder: bigint,
): Promise<bigint> {
  const low = mod(x, divisor);
  const modulus = BigInt(channel.parties) * divisor;
  const lows = await channel.reduce(tag, 'sum', [{ modulus, values: [low] }]);
  const excess = at(lows.flat(), 0) - remainder;
  if (excess % divisor !== 0n) {
    throw new ProtocolError({ code: 'bad-remainders', tag });
  }
  return (x - low) / divisor + (channel.self === 1 ? excess / divisor : 0n);
}
