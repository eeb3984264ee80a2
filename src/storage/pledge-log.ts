import * as z from 'zod/mini';
import { toHex } from '../codec/bytes.ts';
import { KeymootError } from '../codec/error.ts';
import { toPlainText } from '../codec/text.ts';
import { decodeMessage, encodeMessage } from '../codec/wire.ts';
import { MAX_RESTART_LENGTH, MAX_RESTARTS, restartsSchema } from '../keys/audit-record.ts';
import type { Store } from './store.ts';

const PLEDGES = 'pledges';
const RESTARTS = 'restarts';

/** Far more than one attempt makes, and only the latest attempt can be taken up again. */
const MAX_PLEDGES = 64;
const CUT_OFF = 'The attempt was stopped here, or this holder reloaded or crashed.';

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
    const pledges = await this.#read(PLEDGES, pledgesSchema);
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

  /** Gives the earlier audited attempts. This one counts as failed from now, so that a crash hides none. */
  async beginAudit(): Promise<string[]> {
    const restarts = await this.#read(RESTARTS, restartsSchema);
    if (restarts.length >= MAX_RESTARTS) {
      throw new KeymootError(
        `An audited ceremony has broken off ${MAX_RESTARTS} times in this room, which is how a cheater would wait for a lucky toss.`,
      );
    }
    await this.#store.set(RESTARTS, encodeMessage([...restarts, CUT_OFF]));
    return restarts;
  }

  /** Says why the attempt failed that `beginAudit` gave `earlier` to. */
  async failAudit(earlier: readonly string[], reason: string): Promise<void> {
    const line = toPlainText(reason.slice(0, MAX_RESTART_LENGTH));
    const restarts = restartsSchema.safeParse([...earlier, line]).data;
    if (restarts) await this.#store.set(RESTARTS, encodeMessage(restarts));
  }

  async #read<T>(name: string, schema: z.ZodMiniType<T[]>): Promise<T[]> {
    const bytes = await this.#store.get(name);
    return (bytes && decodeMessage(schema, bytes)) ?? [];
  }
}
