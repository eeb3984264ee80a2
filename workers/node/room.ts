import { availableParallelism } from 'node:os';
import { MessageChannel } from 'node:worker_threads';
import { expose, proxy } from 'comlink';
import { WebSocket as NodeWebSocket } from 'ws';
import { broughtWith, checkBrought } from '../../src/ceremony/custody/plan.ts';
import type { Settings } from '../../src/ceremony/terms.ts';
import { KeymootError } from '../../src/codec/error.ts';
import type { Belongings } from '../../src/files/custody/briefing.ts';
import { shareFile } from '../../src/files/save.ts';
import type { Store } from '../../src/files/store.ts';
import { Vault } from '../../src/files/vault.ts';
import { Identity } from '../../src/identity/signing.ts';
import { Invitation } from '../../src/room/invitation.ts';
import { Mesh, type MeshOptions } from '../../src/room/mesh.ts';
import { Room } from '../../src/room/room.ts';
import type { SeatWorker } from '../../src/room/seat-worker.ts';
import type { SeatThread } from '../seat.ts';
import { seatHandle } from '../seat-handle.ts';
import { endpointOf, startThread } from './threads.ts';

// Wires the room layer to Node's threads, WebSocket and WebRTC.

export interface Entry {
  readonly name: string;
  /** The address of the server's app. */
  readonly server: string;
  /** The settings of a new room, or the invitation to an open one. */
  readonly where: Settings | Invitation;
  readonly store: Store;
  /** For a refresh or a reshare. */
  readonly belongings?: Belongings;
}

export async function enterRoom({ name, server, where, store, belongings }: Entry): Promise<Room> {
  const wrtc = await loadWebRtc();
  const share = belongings?.share;
  const brought = share && broughtWith(share.key);
  const signer = share ? new Identity(share.signingSecret) : await new Vault(store).identity();
  const isGuest = where instanceof Invitation;
  const invitation = isGuest
    ? where
    : Invitation.create(where.change ? 'change' : 'room', signer.publicKey);
  const mesh: MeshOptions = {
    pageUrl: server,
    invitation,
    signer,
    name,
    create: !isGuest,
    WebSocket: NodeWebSocket as unknown as typeof WebSocket,
    wrtc,
  };
  return new Room({
    name,
    invitation,
    settings: isGuest ? undefined : where,
    openNetwork: (listener) => new Mesh(mesh, listener),
    startWorker: ({ bits }) => startSeat(store, bits, belongings),
    vet: (settings) => brought && checkBrought(brought, settings),
  });
}

function startSeat(store: Store, bits: number, belongings?: Belongings): SeatWorker {
  const { port1, port2: storePort } = new MessageChannel();
  expose(store, endpointOf(port1));
  const setup = { cores: availableParallelism(), storePort };
  const thread = startThread<SeatThread>('seat', setup, { transferList: [storePort] });
  // Whatever goes wrong here goes wrong in the ceremony too, which reports it.
  thread.call((seat) => seat.warmUp(bits)).catch(() => {});
  if (belongings) {
    const { share, records } = belongings;
    thread.call((seat) => seat.bring(share && shareFile(share), proxy(records))).catch(() => {});
  }
  return seatHandle(thread);
}

async function loadWebRtc(): Promise<MeshOptions['wrtc']> {
  // Named apart, so that the project compiles where this optional package cannot be installed.
  const optional = '@roamhq/wrtc';
  try {
    return (await import(/* @vite-ignore */ optional)).default;
  } catch {
    throw new KeymootError(
      `A seat in a terminal needs the optional package ${optional}, which is missing or does not run here, so install it or use a browser.`,
    );
  }
}
