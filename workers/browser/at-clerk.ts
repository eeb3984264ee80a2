import type { Remote } from 'comlink';
import type { Clerk } from './clerk.ts';
import type { Organiser } from './organiser.ts';
import { atDesk } from './page.ts';

export function atClerk<T>(ask: (clerk: Remote<Clerk>) => Promise<T>): Promise<T> {
  return atDesk((desk) => ask(desk.clerk));
}

export function atOrganiser<T>(ask: (organiser: Remote<Organiser>) => Promise<T>): Promise<T> {
  return atClerk((clerk) => ask(clerk.organiser));
}
