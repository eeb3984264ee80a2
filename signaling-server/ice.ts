import { createHmac, randomBytes } from 'node:crypto';
import type { IceServer } from './messages.ts';
import type { ServerSettings } from './settings.ts';

/**
 * The STUN and TURN servers for one socket. The credentials are those that coturn checks with
 * `use-auth-secret` (draft-uberti-behave-turn-rest-00): they name their own expiry, and nobody.
 */
export class IcePass {
  readonly #settings: ServerSettings;
  /** Kept across renewals, so that the relay's quota for a user goes on applying. */
  readonly #user = randomBytes(9).toString('base64url');

  constructor(settings: ServerSettings) {
    this.#settings = settings;
  }

  issue(): IceServer[] {
    const { stun, turn, limits } = this.#settings;
    const servers: IceServer[] = stun.length > 0 ? [{ urls: [...stun] }] : [];
    if (!turn) return servers;
    const username = `${Math.ceil((Date.now() + limits.turnValidMs) / 1000)}:${this.#user}`;
    const credential = createHmac('sha1', turn.secret).update(username).digest('base64');
    return [...servers, { urls: [...turn.urls], username, credential }];
  }
}
