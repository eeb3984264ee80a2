import { proxy } from 'comlink';
import { failureOf } from '../codec/failure.ts';
import type { HubWorker, PublicPart } from '../room/star/hub-worker.ts';
import type { HubThread } from '../services/seat/hub.ts';
import type { Thread } from './thread.ts';

/** The outside of a coordinator's thread. */
export function hubHandle(thread: Thread<HubThread>): HubWorker {
  // A thread that cannot take these fails to serve, which reports the cause.
  const ignore = (): undefined => undefined;
  return {
    serve: (terms, attempt, listener) =>
      thread.call((hub) => hub.serve(terms, attempt, proxy(listener))).catch(failureOf),
    deliver: (from, frame) => void thread.call((hub) => hub.deliver(from, frame)).catch(ignore),
    resend: (to) => void thread.call((hub) => hub.resend(to)).catch(ignore),
    check: (terms, publicKey) =>
      thread.call<PublicPart | undefined>((hub) => hub.check(terms, publicKey)).catch(ignore),
    end: thread.terminate,
  };
}
