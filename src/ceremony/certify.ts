// The holders make the certificate that N is a product of two primes (Veugen, Attema and Spini, 3.3).

import { ProtocolError } from '../codec/failure.ts';
import {
  type Certificate,
  challengesFor,
  flawInCertificate,
  raise,
  SQUARE_ROOTS,
} from '../keys/certificate.ts';
import { powers } from '../math/engine.ts';
import { divide } from '../mpc/arithmetic.ts';
import { type Candidate, type Party, shareOfPhi } from './party.ts';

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
  const flaw = await flawInCertificate(engine, party.ceremony, n, certificate, challenges);
  if (flaw) throw new ProtocolError({ code: 'bad-certificate', detail: flaw });
  return certificate;
}
