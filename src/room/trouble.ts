import type { ServerTrouble } from './network.ts';
import { APP_VERSION } from './version.ts';

/** How long a newcomer waits to be let in, which includes making one WebRTC link. */
export const ENTRY_TIMEOUT_MS = 45_000;

export const SERVER_TROUBLE: Readonly<Record<ServerTrouble, string>> = {
  unreachable: 'The server cannot be reached, so check your connection and try again.',
  expired: 'This link has expired: whoever sent it has closed the page, so ask them for a new one.',
  full: 'This room is full: too many people have this link open.',
  busy: 'The server has no space for another room, so try again later.',
  lost: 'The connection to the server was lost, so try again.',
};

export function noConnectionTo(who: string): string {
  return `No direct connection to ${who} could be made, so try another network.`;
}

export function otherVersion(who: string, theirs: string): string {
  return `${who} has version ${theirs} of Keymoot and you have ${APP_VERSION}. Whoever has the older one must reload the page, or update the command line.`;
}
