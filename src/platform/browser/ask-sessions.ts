import { fromHex, toHex } from '../../codec/bytes.ts';
import { Identity } from '../../identity/signing.ts';
import { Invitation, type Occasion } from '../../net/invitation.ts';
import type { Pin, TakeFile } from '../../net/transfer-host.ts';
import { TransferHost } from '../../net/transfer-host.ts';
import { type Session, starNetwork } from './sessions.ts';

// The keys here stand for one link or one visit and nothing else, so they need no worker.

/** All that it takes to open the same link again. */
export interface AskerAddress {
  readonly fragment: string;
  readonly secret: string;
}

export function askerAddress(occasion: Occasion): AskerAddress {
  const identity = new Identity();
  const { fragment } = Invitation.create(occasion, identity.publicKey);
  return { fragment, secret: toHex(identity.exportSecret()) };
}

export function openAsk(
  { fragment, secret }: AskerAddress,
  name: string,
  request: Pick<Pin, 'file' | 'note'>,
  take: TakeFile,
): Session<TransferHost> {
  const network = starNetwork(Invitation.parse(fragment), new Identity(fromHex(secret)), name);
  const live = new TransferHost(network, take, [{ kind: 'request', label: 'request', ...request }]);
  return { live, end: () => live.close() };
}
