import { proxy } from 'comlink';
import { failureOf } from '../codec/failure.ts';
import type { HubWorker, PublicPart } from '../room/star/hub-worker.ts';
import type { HubThread } from '../services/seat/hub.ts';
import type { Thread } from './thread.ts';

/** The outside of a coordinator's thread. */
export function hubHandle(thread: Thread<HubThread>): HubWorker {
  return {
    serve: (terms, attempt, listener) =>
      thread.call((hub) => hub.serve(terms, attempt, proxy(listener))).catch(failureOf),
    deliver: (from, frame) => thread.tell((hub) => hub.deliver(from, frame)),
    resend: (to) => thread.tell((hub) => hub.resend(to)),
    check: (terms, publicKey) =>
      thread
        .call<PublicPart | undefined>((hub) => hub.check(terms, publicKey))
        .catch(() => undefined),
    end: thread.terminate,
  };
}
