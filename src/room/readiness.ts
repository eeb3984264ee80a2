import type { PeerId } from '../net/network.ts';
import type { RoomView } from './room-view.ts';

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
