import type { Remote } from 'comlink';
import type { Organiser } from '../../services/tally/organiser-service.ts';
import type { Clerk } from '../../services/tally/tally-service.ts';
import { atDesk } from './page.ts';

export function atClerk<T>(ask: (clerk: Remote<Clerk>) => Promise<T>): Promise<T> {
  return atDesk((desk) => ask(desk.clerk));
}

export function atOrganiser<T>(ask: (organiser: Remote<Organiser>) => Promise<T>): Promise<T> {
  return atClerk((clerk) => ask(clerk.organiser));
}
