import { fewNames } from './names.ts';
import type { PeerId } from './network.ts';
import type { Member, RoomView } from './room-view.ts';

/** A view in which everyone who was once heard to have saved still counts, though they have left. */
export function withReady<View extends RoomView>(view: View, ready: readonly PeerId[]): View {
  if (view.phase !== 'save' && view.phase !== 'coordinated') return view;
  const heard = new Set(ready);
  const members = view.members.map((one) => (heard.has(one.id) ? { ...one, saved: true } : one));
  return { ...view, members };
}

export function readyIn(view: RoomView): PeerId[] {
  if (view.phase !== 'save' && view.phase !== 'coordinated') return [];
  return view.members.filter(({ saved }) => saved).map(({ id }) => id);
}

/** What stands between these holders and a key to rely on, if anything does. */
export function whoMustSave(members: readonly Member[]): string | undefined {
  const awaited = members.filter(({ saved }) => !saved);
  const others = fewNames(awaited.filter(({ isSelf }) => !isSelf).map(({ name }) => name));
  const conditions = [
    awaited.some(({ isSelf }) => isSelf) && 'have saved your share',
    others && `know that ${others} saved a share`,
  ].filter(Boolean);
  if (conditions.length === 0) return undefined;
  return `Do not rely on the key until you ${conditions.join(', and ')}.`;
}
