// Every new share is tried before any is kept. See "Making a key" in docs/protocol/ceremony.md.
import { fault, ProtocolError } from '../codec/failure.ts';
import { at, oneTo } from '../codec/lists.ts';
import { powers } from '../math/engine.ts';
import { invert } from '../math/euclid.ts';
import { CHALLENGE_BOUND, hashBelow, hashToUnit } from '../math/hash-to.ts';
import { publish } from '../mpc/channel.ts';
import { encryptResidues } from '../paillier/ciphertext.ts';
import { modSquare, type Sharing } from '../paillier/sharing.ts';
import {
  type Batch,
  combinePartials,
  decryptPartially,
  isValidPartial,
  type PartialDecryption,
  responseBound,
} from '../paillier/threshold.ts';
import { deltaOf, lagrangeAtZero, type SecretShare } from '../sharing/polynomial.ts';
import { agreeOnTranscript, isCrowd, type Party } from './party.ts';

type Trier = Pick<Party, 'ceremony' | 'channel' | 'engine' | 'rng'>;

/**
 * Shows that every share works. The ciphertext is hashed from the transcript, because one that a
 * party supplied would decrypt whatever that party liked.
 */
export function trialDecryption(party: Party, sharing: Sharing, share: SecretShare): Promise<void> {
  if (!isCrowd(party)) return provedTrialDecryption(party, sharing, share);
  return runTrial(party, sharing, (batch) => decryptAllTogether(party, sharing, share, batch));
}

/** The holders are the channel's first parties. Any others have no share, and only check. */
export function provedTrialDecryption(
  party: Trier,
  sharing: Sharing,
  share: SecretShare | undefined,
): Promise<void> {
  return runTrial(party, sharing, (batch) => decryptWithProofs(party, sharing, share, batch));
}

async function runTrial(
  { ceremony, channel, engine }: Trier,
  sharing: Sharing,
  decrypt: (batch: Batch) => Promise<bigint | undefined>,
): Promise<void> {
  const { n } = sharing;
  const request = await agreeOnTranscript(channel);
  const message = hashBelow(n, 'trial message', ceremony, request);
  const randomness = hashToUnit(n, 'trial randomness', ceremony, request);
  const ciphertexts = await encryptResidues(engine, sharing, [message], [randomness]);
  if ((await decrypt({ request, ciphertexts })) !== message) {
    throw new ProtocolError({ code: 'wrong-trial' });
  }
}

/** Interpolates from all n shares in one product, which comes out wrong if any share is. */
async function decryptAllTogether(
  { channel, engine }: Party,
  sharing: Sharing,
  { index, secret }: SecretShare,
  { ciphertexts }: Batch,
): Promise<bigint | undefined> {
  const { n, parties, scale } = sharing;
  // A multiple of 2Δ·sⱼ, so it shows no more than this holder's part of any decryption does.
  const multiple = 2n * deltaOf({ parties });
  const exponent = multiple * lagrangeAtZero(oneTo(parties), index, 1n) * secret;
  const values = await powers(engine, [modSquare(sharing, at(ciphertexts, 0), exponent)]);
  const products = await channel.reduce('trial decryption', 'product', [
    { modulus: n * n, values },
  ]);
  const c = at(products.flat(), 0);
  return c % n === 1n ? (((c - 1n) / n) * invert(multiple * scale, n)) % n : undefined;
}

async function decryptWithProofs(
  { channel, engine, rng }: Trier,
  sharing: Sharing,
  share: SecretShare | undefined,
  batch: Batch,
): Promise<bigint | undefined> {
  const { n } = sharing;
  const { values, proof } = share
    ? await decryptPartially(engine, sharing, share, batch, rng)
    : { values: [0n], proof: { e: 0n, z: 0n } };
  const shift = responseBound(sharing);
  const everyone = await publish(channel, 'trial decryption', [
    { modulus: n * n, values },
    { modulus: CHALLENGE_BOUND, values: [proof.e] },
    { modulus: 2n * shift, values: [proof.z + shift] },
  ]);
  const partials = everyone.slice(0, sharing.parties).map((vectors, i): PartialDecryption => {
    const sent = vectors.flat();
    return {
      index: i + 1,
      values: [at(sent, 0)],
      proof: { e: at(sent, 1), z: at(sent, 2) - shift },
    };
  });

  const checking = partials.map(async (partial) => {
    return partial.index === channel.self || isValidPartial(engine, sharing, batch, partial);
  });
  const bad = (await Promise.all(checking)).indexOf(false);
  if (bad >= 0) throw fault(bad + 1, 'bad-trial-proof');
  const [decrypted] = await combinePartials(engine, sharing, partials.slice(0, sharing.threshold));
  return decrypted;
}
