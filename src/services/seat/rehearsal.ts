import type { Progress } from '../../ceremony/progress.ts';
import { at } from '../../codec/lists.ts';
import { checkSettings, type Settings, type Terms } from '../../keys/terms.ts';
import type { SeatWorker, Success } from '../../room/seat-worker.ts';
import { refusalFor } from '../../wording/failures.ts';

export interface RehearsalSeat {
  readonly signingKey: Uint8Array;
  readonly worker: SeatWorker;
}

export function rehearsalTerms(settings: Settings, signingKeys: readonly Uint8Array[]): Terms {
  const roster = signingKeys.map((signingKey, i) => ({ name: `Holder ${i + 1}`, signingKey }));
  return { ...settings, roster, rehearsal: true };
}

/**
 * Runs the real ceremony with every seat on this machine, each in its own thread, and passes
 * their sealed frames to one another. The caller ends the threads.
 */
export async function rehearse(
  settings: Settings,
  seats: readonly RehearsalSeat[],
  onProgress: (progress: Progress) => void,
): Promise<Success[]> {
  checkSettings(settings, true);
  const terms = rehearsalTerms(
    settings,
    seats.map(({ signingKey }) => signingKey),
  );
  const running = seats.map(async ({ worker }, i) => {
    const result = await worker.run(terms, 1, {
      transmit: (to, frame) => at(seats, to - 1).worker.deliver(i + 1, frame),
      onProgress: i === 0 ? onProgress : () => {},
      onWaiting: () => {},
    });
    if (!result.ok) throw refusalFor(result.failure, terms.roster);
    return result;
  });
  return Promise.all(running);
}
