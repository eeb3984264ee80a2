import { toBase64url } from '../../src/codec/bytes.ts';
import { Identity, type Signer } from '../../src/identity/signing.ts';
import { Collectors, type Keeper } from '../../src/room/collectors.ts';
import { Invitation } from '../../src/room/invitation.ts';
import { Mesh } from '../../src/room/mesh.ts';
import type { OpenNetwork } from '../../src/room/network.ts';
import { TransferClient } from '../../src/room/transfer-client.ts';
import { type TakeFile, TransferHost } from '../../src/room/transfer-host.ts';
import { atOrganiser } from './at-clerk.ts';
import type { Organised } from './organiser.ts';
import { type Session, serverAccess, starNetwork } from './sessions.ts';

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
    atOrganiser((organiser) => organiser.sign(tally.id, message));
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
  const live = new Collectors(name, (listener) => new Mesh(options, listener), keeper);
  return { live, end: () => live.close() };
}

/** A visitor's key stands for one visit and nothing else, so it need not be kept in a worker. */
export async function visitHost(invitation: Invitation): Promise<Session<TransferClient>> {
  const live = new TransferClient(invitation, network(invitation, new Identity()));
  return { live, end: () => live.close() };
}
