import type { Failure } from '../../codec/failure.ts';
import type { Terms } from '../../keys/terms.ts';
import type { SeatListener, Success } from '../seat-worker.ts';

export type HubListener = Omit<SeatListener, 'onProgress'>;
export type PublicPart = Pick<Success, 'key' | 'publicKey'>;

/** The thread that does a coordinator's adding for one attempt, and so keeps its page responsive. */
export interface HubWorker {
  /** A hub cannot tell when a ceremony is over, so this resolves only with why it cannot go on. */
  serve(terms: Terms, attempt: number, listener: HubListener): Promise<Failure>;
  deliver(from: number, frame: Uint8Array): void;
  resend(to: number): void;
  /** Gives nothing unless the text is a key or modulus of these terms that every holder has signed. */
  check(terms: Terms, publicKey: string): Promise<PublicPart | undefined>;
  end(): void;
}
