import type { Progress } from '../ceremony/progress.ts';
import type { Settings } from '../ceremony/terms.ts';
import type { PeerId } from './network.ts';
import type { Success } from './seat-worker.ts';

export interface Member {
  readonly id: PeerId;
  readonly name: string;
  readonly isSelf: boolean;
  readonly isHost: boolean;
  readonly gone: boolean;
  /** The other members to whom they have no link. */
  readonly unlinked: readonly PeerId[];
  readonly accepted: boolean;
  /** Their share is saved and has been loaded back. */
  readonly saved: boolean;
  /** The present attempt failed for them. */
  readonly stopped: boolean;
}

interface Seated {
  readonly settings: Settings;
  /** Holder j is at index j − 1. */
  readonly members: readonly Member[];
}

export interface LobbyView extends Seated {
  readonly phase: 'lobby';
  readonly link: string;
  readonly crossesNetworks: boolean;
  /** Nobody new can come in, because the server is lost. */
  readonly serverLost: boolean;
  /** Present once every seat is taken. */
  readonly safetyWords?: readonly string[];
  /** What to pass to `accept`. Present while the roster and settings can be accepted. */
  readonly offer?: string;
  /** Why the last attempt ended. */
  readonly setback?: string;
}

export interface CeremonyView extends Seated {
  readonly phase: 'ceremony';
  readonly progress?: Progress;
  /** Holders, counted from 1, whose message for this round has not come. */
  readonly waitingFor: readonly number[];
}

export interface SaveView extends Seated {
  readonly phase: 'save';
  readonly result: Success;
}

export type RoomView =
  | { readonly phase: 'joining' }
  /** No seat for now. One is given if one comes free. */
  | { readonly phase: 'outside'; readonly why: 'full' | 'started' }
  | { readonly phase: 'closed'; readonly message: string }
  | LobbyView
  | CeremonyView
  | SaveView;
