import type { Progress, Stage } from '../ceremony/progress.ts';
import type { Settings } from '../ceremony/terms.ts';
import type { PeerId } from './network.ts';
import type { NamedText, Success } from './seat-worker.ts';

export interface Member {
  readonly id: PeerId;
  readonly name: string;
  readonly isSelf: boolean;
  /** Nobody is, once the roster is agreed. */
  readonly isHost: boolean;
  /** Out of reach for now. Their seat is kept. */
  readonly gone: boolean;
  /** The other members to whom they have no link. */
  readonly unlinked: readonly PeerId[];
  /** The other members whom they reach only through a third. */
  readonly detours: readonly { readonly to: PeerId; readonly via: PeerId }[];
  /** Whether `remove` would free their seat. */
  readonly removable: boolean;
  readonly accepted: boolean;
  /** Their share is saved and has been loaded back. */
  readonly saved: boolean;
  /** The present attempt failed for them. */
  readonly stopped: boolean;
}

/** The middle of a star, who holds no share. Members are linked to nobody else. */
export type CoordinatorView = Pick<Member, 'name' | 'isSelf' | 'gone' | 'accepted'>;

export interface Seated {
  readonly settings: Settings;
  readonly coordinator?: CoordinatorView;
  /** Holder j is at index j − 1. */
  readonly members: readonly Member[];
}

/** Who can get into the room. */
export interface Reach {
  readonly link: string;
  readonly crossesNetworks: boolean;
  readonly hasTurn: boolean;
  /** Those who cannot take part, because they run another version of the app. */
  readonly otherVersions: readonly { readonly name: string; readonly version: string }[];
  /** Nobody new can come in, because the server is lost. */
  readonly serverLost: boolean;
}

export interface LobbyView extends Seated, Reach {
  readonly phase: 'lobby';
  /** Present once every seat is taken. */
  readonly safetyWords?: readonly string[];
  /** What to pass to `accept`. Present while the roster and settings can be accepted. */
  readonly offer?: string;
  /** Why the last attempt ended. */
  readonly setback?: string;
  /** The step at which it ended. */
  readonly setbackStage?: Stage;
  /** Proof of who cheated in it. */
  readonly evidence?: NamedText;
}

export interface CeremonyView extends Seated {
  readonly phase: 'ceremony';
  readonly progress?: Progress;
  /** The holders, counted from 1, who hold up this round. */
  readonly waitingFor: readonly number[];
  /** Our share is stored, and the key lacks only the signatures of `waitingFor`. */
  readonly awaitingSignatures?: boolean;
}

export interface SaveView extends Seated {
  readonly phase: 'save';
  readonly result: Success;
}

/** What a coordinator has at the end. */
export interface CoordinatedView extends Seated {
  readonly phase: 'coordinated';
  readonly result: Pick<Success, 'key' | 'publicKey'>;
}

/** Everyone who has to accept. */
export function participants({ members, coordinator }: Seated): readonly CoordinatorView[] {
  return coordinator ? [coordinator, ...members] : members;
}

export type RoomView =
  /** `unreachable` names a host who has a seat for us, but to whom no link has been made. */
  | { readonly phase: 'joining'; readonly unreachable?: string }
  /** No seat for now. One is given if one comes free. */
  | { readonly phase: 'outside'; readonly why: 'full' | 'started' }
  | { readonly phase: 'closed'; readonly message: string; readonly removed?: boolean }
  | LobbyView
  | CeremonyView
  | SaveView
  | CoordinatedView;
