import { KeymootError } from '../codec/error.ts';
import { at } from '../codec/lists.ts';
import { CHALLENGE_BOUND, hashBelow, hashToUnit } from '../math/hash-to.ts';
import { fault, publish } from '../mpc/channel.ts';
import { encryptResidues } from '../paillier/ciphertext.ts';
import type { SecretShare, Sharing } from '../paillier/sharing.ts';
import {
  combinePartials,
  decryptPartially,
  isValidPartial,
  type PartialDecryption,
  responseBound,
} from '../paillier/threshold.ts';
import { agreeOnTranscript, type Party } from './party.ts';

/**
 * Shows that every share works. The ciphertext is hashed from the transcript, because one that a
 * party supplied would decrypt whatever that party liked.
 */
export async function trialDecryption(
  party: Party,
  sharing: Sharing,
  share: SecretShare,
): Promise<void> {
  const { ceremony, channel, engine, rng } = party;
  const { n } = sharing;
  const request = await agreeOnTranscript(channel);
  const message = hashBelow(n, 'trial message', ceremony, request);
  const randomness = hashToUnit(n, 'trial randomness', ceremony, request);
  const batch = {
    request,
    ciphertexts: await encryptResidues(engine, sharing, [message], [randomness]),
  };

  const { values, proof } = await decryptPartially(engine, sharing, share, batch, rng);
  const shift = responseBound(sharing);
  const everyone = await publish(channel, 'trial decryption', [
    { modulus: n * n, values },
    { modulus: CHALLENGE_BOUND, values: [proof.e] },
    { modulus: 2n * shift, values: [proof.z + shift] },
  ]);
  const partials = everyone.map((vectors, i): PartialDecryption => {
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
  if (bad >= 0) throw fault(channel, bad + 1, 'sent a trial decryption that fails its proof');
  const [decrypted] = await combinePartials(engine, sharing, partials.slice(0, sharing.threshold));
  if (decrypted !== message) throw new KeymootError('The trial decryption gave the wrong number.');
}
