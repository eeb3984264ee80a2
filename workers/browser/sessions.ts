import type { Progress } from '../../src/ceremony/progress.ts';
import type { Settings } from '../../src/ceremony/terms.ts';
import { at, times } from '../../src/codec/lists.ts';
import { Answerer, Asker, type AskerOptions } from '../../src/room/asking.ts';
import { Invitation } from '../../src/room/invitation.ts';
import { Mesh } from '../../src/room/mesh.ts';
import type { OpenNetwork } from '../../src/room/network.ts';
import { rehearse } from '../../src/room/rehearsal.ts';
import { Room } from '../../src/room/room.ts';
import type { Success } from '../../src/room/seat-worker.ts';
import { seatHandle } from '../seat-handle.ts';
import type { SeatCard } from './desk.ts';
import { atDesk, startSeatThread } from './page.ts';

// Wires the room layer to this browser's workers, storage and network.

/** Something live that a page has started, and must end when the user leaves it. */
export interface Session<T> {
  readonly live: T;
  end(): void;
}

export interface RoomSession extends Session<Room> {
  /** Where this holder's share is stored. */
  readonly seat: string;
  readonly invitation: Invitation;
}

function network({ seat, publicKey }: SeatCard, invitation: Invitation, name: string): OpenNetwork {
  const signer = {
    publicKey,
    sign: (message: Uint8Array) => atDesk((desk) => desk.sign(seat, message)),
  };
  const create = invitation.isHost(publicKey);
  return (listener) =>
    new Mesh({ pageUrl: location.href, invitation, signer, name, create, WebSocket }, listener);
}

function leaveSeat({ seat }: SeatCard): void {
  // A seat that cannot be erased now is cleared away on a later visit.
  atDesk((desk) => desk.leaveSeat(seat)).catch(() => {});
}

/** Opens a new room with these settings, or joins the one that an invitation names. */
export async function enterRoom(name: string, where: Settings | Invitation): Promise<RoomSession> {
  const card = await atDesk((desk) => desk.takeSeat(true));
  const isGuest = where instanceof Invitation;
  const invitation = isGuest ? where : Invitation.create('room', card.publicKey);
  const live = new Room({
    name,
    invitation,
    settings: isGuest ? undefined : where,
    openNetwork: network(card, invitation, name),
    startWorker({ bits }) {
      const thread = startSeatThread(card.seat, navigator.hardwareConcurrency);
      // Whatever goes wrong here goes wrong in the ceremony too, which reports it.
      thread.call((seat) => seat.warmUp(bits)).catch(() => {});
      return seatHandle(thread);
    },
  });
  const end = (): void => {
    live.leave();
    leaveSeat(card);
  };
  return { live, seat: card.seat, invitation, end };
}

export async function openAsk(
  name: string,
  options: Omit<AskerOptions, 'openNetwork'>,
): Promise<Session<Asker>> {
  const card = await atDesk((desk) => desk.takeSeat(false));
  const live = new Asker({
    ...options,
    openNetwork: network(card, Invitation.create('ask', card.publicKey), name),
  });
  return { live, end: () => live.close() };
}

export async function joinAsk(invitation: Invitation): Promise<Session<Answerer>> {
  const card = await atDesk((desk) => desk.takeSeat(false));
  const live = new Answerer(invitation, network(card, invitation, 'A holder'));
  return { live, end: () => live.close() };
}

export interface Rehearsed {
  readonly result: Success;
  /** Each holder's share file, in order. */
  readonly shares: readonly File[];
}

/** Seats every holder in this browser, each with its own worker and store, which are then erased. */
export async function rehearseHere(
  settings: Settings,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<Rehearsed> {
  const cards = await Promise.all(
    times(settings.parties, () => atDesk((desk) => desk.takeSeat(true))),
  );
  const cores = Math.ceil(navigator.hardwareConcurrency / settings.parties);
  const seats = cards.map(({ seat, publicKey }) => ({
    signingKey: publicKey,
    worker: seatHandle(startSeatThread(seat, cores)),
  }));
  const aborted = new Promise<never>((_, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener('abort', () => reject(signal.reason));
  });
  try {
    const result = at(await Promise.race([rehearse(settings, seats, onProgress), aborted]), 0);
    const fetching = (settings.purpose === 'modulus' ? [] : cards).map(({ seat }) =>
      atDesk((desk) => desk.keptShareFile({ seat, keyId: result.key.id })),
    );
    return { result, shares: await Promise.all(fetching) };
  } finally {
    for (const { worker } of seats) worker.end();
    for (const card of cards) leaveSeat(card);
  }
}
