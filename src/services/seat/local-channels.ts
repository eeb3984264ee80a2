import { at } from '../../codec/lists.ts';
import type { Signer } from '../../identity/signing.ts';
import { type Terms, termsHash } from '../../keys/terms.ts';
import { SignedChannel } from '../../mpc/signed-channel.ts';

/** Real signed channels among parties who all run on this thread, in the order of the roster. */
export function localChannels(terms: Terms, signers: readonly Signer[]): SignedChannel[] {
  const common = { roster: terms.roster, attempt: 1, provisionalId: termsHash(terms) };
  const channels: SignedChannel[] = signers.map((signer, i) => {
    const transmit = (to: number, frame: Uint8Array): void =>
      queueMicrotask(() => at(channels, to - 1).deliver(i + 1, frame));
    return new SignedChannel({ ...common, signer, transmit });
  });
  return channels;
}
