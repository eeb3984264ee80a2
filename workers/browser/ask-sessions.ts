import { fromHex, toHex } from '../../src/codec/bytes.ts';
import { Identity } from '../../src/identity/signing.ts';
import { Answerer, Asker, type AskerOptions } from '../../src/room/asking.ts';
import { Invitation, type Occasion } from '../../src/room/invitation.ts';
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
  options: Omit<AskerOptions, 'openNetwork'>,
): Session<Asker> {
  const openNetwork = starNetwork(Invitation.parse(fragment), new Identity(fromHex(secret)), name);
  const live = new Asker({ ...options, openNetwork });
  return { live, end: () => live.close() };
}

export async function joinAsk(invitation: Invitation): Promise<Session<Answerer>> {
  const live = new Answerer(invitation, starNetwork(invitation, new Identity(), 'A holder'));
  return { live, end: () => live.close() };
}
