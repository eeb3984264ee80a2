import { isCoordinated, type Settings } from '../keys/terms.ts';
import type { Occasion } from '../net/invitation.ts';
import { MeshRoom, type RoomOptions } from './mesh/mesh-room.ts';
import { Coordinator, type CoordinatorOptions } from './star/coordinator.ts';
import { SpokeRoom } from './star/spoke-room.ts';

/** One person's place where a key is made: in a mesh, or at the middle or the edge of a star. */
export type RoomHandle = Pick<
  MeshRoom,
  'view' | 'subscribe' | 'accept' | 'remove' | 'stop' | 'markSaved' | 'diagnose' | 'leave'
>;

export function occasionFor(settings: Settings): Occasion {
  if (settings.change) return 'change';
  return isCoordinated(settings) ? 'crowd' : 'room';
}

/** The link says which kind of room it is, and whether `signingKey` is its coordinator's. */
export function openRoom(
  signingKey: Uint8Array,
  options: RoomOptions & CoordinatorOptions,
): RoomHandle {
  const { invitation } = options;
  if (invitation.occasion !== 'crowd') return new MeshRoom(options);
  return invitation.isHost(signingKey) ? new Coordinator(options) : new SpokeRoom(options);
}
