import { placeIn } from '../ceremony/custody/change.ts';
import type { Settings } from '../ceremony/terms.ts';
import { namesakeIn } from './namesakes.ts';
import { signingKeyOf } from './network.ts';
import type { Namesake, Seated } from './room-view.ts';
import { dealersOf, type Person } from './seat-rules.ts';

// What the page and the terminal both say about the people in a room.

export const SERVER_LOST =
  'The server cannot be reached. Those who are connected can go on, but nobody can join or come back until it returns.';

/** A person's part in a refresh or a reshare. The number tells apart two old holders of one name. */
export function partIn({ change }: Settings, one: Person): string | undefined {
  if (!change) return undefined;
  const number = placeIn(change.holders, signingKeyOf(one.id));
  const role = change.holders[number - 1]?.role;
  if (role === 'stays') return `stays, and brings share ${number}`;
  if (role === 'leaves') return `leaves, and brings share ${number}`;
  const leftOut = change.holders.filter((holder) => holder.role === 'absent');
  return namesakeIn(leftOut, one)
    ? "new, with no share, under an old holder's name"
    : 'new, with no share';
}

/** The old holders who have yet to bring their shares. */
export function yetToCome({ settings, members }: Seated): Person[] {
  return dealersOf(settings).filter(({ id }) => members.every((member) => member.id !== id));
}

export function describeNamesake({ name, holder, seat }: Namesake): string {
  return seat
    ? `While ${holder} is away, someone on another device asks to join as “${name}”. Give them the seat only if ${holder} tells you that it is them.`
    : `Someone else asks to join as “${name}”. They get no seat, since there is one for ${holder} already.`;
}

/** Whom a link lets in. */
export function whoCanJoin(settings: Settings): string {
  const hasNewcomers = settings.parties > dealersOf(settings).length;
  return hasNewcomers
    ? 'Anyone with the link can take a seat'
    : 'Each needs their share to take a seat';
}
