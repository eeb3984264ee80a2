import { fromHex, toBase64url, toHex } from '../../codec/bytes.ts';
import { Identity, type Signer } from '../../identity/signing.ts';
import { Collectors, type Keeper } from '../../net/collectors.ts';
import { Invitation, type Occasion } from '../../net/invitation.ts';
import type { OpenNetwork } from '../../net/network.ts';
import { TransferClient } from '../../net/transfer-client.ts';
import { type Pin, type TakeFile, TransferHost } from '../../net/transfer-host.ts';
import { WebRtcNetwork } from '../../net/webrtc-network.ts';
import type { Organised } from '../../services/tally/organiser-service.ts';
import { inOrganiserService } from './page.ts';
import { type Session, serverAccess } from './sessions.ts';

/** Visitors give no name, since everyone who has the link could read it. */
function network(invitation: Invitation, signer: Signer): OpenNetwork {
  const name = invitation.isHost(signer.publicKey) ? 'The organiser' : 'A visitor';
  return starNetwork(invitation, signer, name);
}

export async function openTransferHost(
  { tally, links, publicKey }: Organised,
  occasion: 'post' | 'hold',
  take: TakeFile,
): Promise<Session<TransferHost>> {
  const sign = (message: Uint8Array): Promise<Uint8Array> =>
    inOrganiserService((organiser) => organiser.sign(tally.id, message));
  const live = new TransferHost(
    network(Invitation.parse(links[occasion]), { publicKey, sign }),
    take,
  );
  return { live, end: () => live.close() };
}

/** Meets the other browsers that keep this tally, under a key that stands for this visit alone. */
export async function joinCollectors(
  { meeting }: Organised,
  name: string,
  keeper: Keeper,
): Promise<Session<Collectors>> {
  const invitation = Invitation.parse(`#/post/${toBase64url(meeting)}`);
  const options = { ...serverAccess(), invitation, signer: new Identity(), name, create: true };
  const live = new Collectors(name, (listener) => new WebRtcNetwork(options, listener), keeper);
  return { live, end: () => live.close() };
}

/** A visitor's key stands for one visit and nothing else, so it need not be kept in a worker. */
export async function visitHost(invitation: Invitation): Promise<Session<TransferClient>> {
  const live = new TransferClient(invitation, network(invitation, new Identity()));
  return { live, end: () => live.close() };
}

/** All that it takes to open the same link again. Its key stands for that link and nothing else. */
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

/** Visitors meet the host that the link names, and not one another. */
function starNetwork(invitation: Invitation, signer: Signer, name: string): OpenNetwork {
  const create = invitation.isHost(signer.publicKey);
  return (listener) =>
    new WebRtcNetwork(
      { ...serverAccess(), invitation, signer, name, create, star: true },
      listener,
    );
}
