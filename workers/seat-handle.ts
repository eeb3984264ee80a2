import { proxy } from 'comlink';
import { explain } from '../src/codec/error.ts';
import type { Failure, SeatWorker, Success, Unfinished } from '../src/room/seat-worker.ts';
import type { SeatThread } from './seat.ts';
import type { Thread } from './thread.ts';

/** The outside of a seat's thread. */
export function seatHandle(thread: Thread<SeatThread>): SeatWorker {
  // A thread that cannot take these fails its run, which reports the cause.
  const ignore = (): void => {};
  return {
    run: (terms, attempt, listener) =>
      thread
        .call<Success | Failure>((seat) => seat.run(terms, attempt, proxy(listener)))
        .catch((error) => ({ ok: false, reason: explain(error), signed: false })),
    deliver: (from, frame) => void thread.call((seat) => seat.deliver(from, frame)).catch(ignore),
    resend: (to) => void thread.call((seat) => seat.resend(to)).catch(ignore),
    drop: (party, reason) => void thread.call((seat) => seat.drop(party, reason)).catch(ignore),
    finish: (terms, attempt, offered) =>
      thread.call<Success | Unfinished | undefined>((seat) => seat.finish(terms, attempt, offered)),
    end: thread.terminate,
  };
}
