import type { OrganiserAddress } from '../formats/tally/organiser.ts';
import { Identity } from '../identity/signing.ts';
import { Invitation } from './invitation.ts';

/** For the page of a new tally's organiser. */
export function newAddress(): OrganiserAddress {
  const identity = new Identity();
  return {
    secret: identity.exportSecret(),
    post: Invitation.create('post', identity.publicKey).fragment,
    hold: Invitation.create('hold', identity.publicKey).fragment,
  };
}
