import * as z from 'zod/mini';
import { toHex } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { decodeMessage, encodeMessage } from '../codec/wire.ts';
import type { Store } from './store.ts';

const PLEDGES = 'pledges';

/** Far more than one attempt makes, and only the latest attempt can be taken up again. */
const MAX_PLEDGES = 64;

const pledgesSchema = z.array(z.object({ ceremony: z.string(), deed: z.enum(['open', 'sign']) }));

/** What a seat must not forget of its ceremonies, even in a crash. None of it is secret. */
export class PledgeLog {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** A ceremony's `Pledge`: a seed is opened or its key is signed, and never both. */
  async pledge(id: Uint8Array, deed: 'open' | 'sign'): Promise<void> {
    const ceremony = toHex(id);
    const stored = await this.#store.get(PLEDGES);
    const pledges = stored ? decodeMessage(pledgesSchema, stored) : [];
    if (!pledges) {
      throw new KeymootError(
        "This seat's record of its ceremonies is damaged, so open a new room.",
      );
    }
    const earlier = pledges.find((pledge) => pledge.ceremony === ceremony)?.deed;
    if (earlier === deed) return;
    if (earlier) {
      throw new KeymootError(
        earlier === 'open'
          ? 'This holder has opened their seed, so they will never sign that key.'
          : 'This holder has signed the key, so they will never open their seed.',
      );
    }
    const kept = [...pledges, { ceremony, deed }].slice(-MAX_PLEDGES);
    await this.#store.set(PLEDGES, encodeMessage(kept));
  }
}
