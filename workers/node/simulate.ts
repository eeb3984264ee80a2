import { availableParallelism } from 'node:os';
import type { Progress } from '../../src/ceremony/progress.ts';
import { checkSettings, MAX_MESH_PARTIES, type Settings } from '../../src/ceremony/terms.ts';
import { times } from '../../src/codec/lists.ts';
import { rehearse } from '../../src/room/rehearsal.ts';
import type { NamedText, Success } from '../../src/room/seat-worker.ts';
import type { SeatThread } from '../seat.ts';
import { seatHandle } from '../seat-handle.ts';
import { simulateCrowd } from './crowd.ts';
import { startThread } from './threads.ts';

export interface Simulation {
  /** How the ceremony went for each holder, in order. */
  readonly results: readonly Success[];
  /** Each holder's secret share file, in order. */
  readonly shares: readonly NamedText[];
}

/** Makes a rehearsal key, with a thread for each holder and the cores divided among them. */
export async function simulate(
  settings: Settings,
  onProgress: (progress: Progress) => void,
): Promise<Simulation> {
  checkSettings(settings, true);
  if (settings.parties > MAX_MESH_PARTIES) return simulateCrowd(settings, onProgress);
  const cores = Math.ceil(availableParallelism() / settings.parties);
  const threads = times(settings.parties, () => startThread<SeatThread>('seat', { cores }));
  try {
    const seating = threads.map(async (thread) => ({
      signingKey: await thread.call((seat) => seat.signingKey()),
      worker: seatHandle(thread),
    }));
    const results = await rehearse(settings, await Promise.all(seating), onProgress);
    const shares = await Promise.all(
      threads.map((thread) => thread.call((seat) => seat.shareFiles())),
    );
    return { results, shares: shares.flat() };
  } finally {
    for (const thread of threads) thread.terminate();
  }
}
