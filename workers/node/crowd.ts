import { availableParallelism, totalmem } from 'node:os';
import { proxy, type Remote } from 'comlink';
import type { Progress } from '../../src/ceremony/progress.ts';
import type { Settings, Terms } from '../../src/ceremony/terms.ts';
import { KeymootError } from '../../src/codec/error.ts';
import { at, oneTo, times } from '../../src/codec/lists.ts';
import { Identity } from '../../src/identity/signing.ts';
import { Hub } from '../../src/mpc/coordinator/hub.ts';
import { HUB } from '../../src/mpc/coordinator/messages.ts';
import type { Failure, NamedText, SeatListener, Success } from '../../src/room/seat-worker.ts';
import type { SeatThread } from '../seat.ts';
import { startThread } from './threads.ts';

/** A holder's ring elements and triples, and the hub's copies of them. Measured, with room to spare. */
const BYTES_PER_HOLDER = 100e6;

/** Makes a rehearsal key through a hub on this thread, with the holders divided among the cores. */
export async function simulateCrowd(
  settings: Settings,
  onProgress: (progress: Progress) => void,
): Promise<{ results: Success[]; shares: NamedText[] }> {
  checkMemory(settings.parties);
  const cores = Math.min(availableParallelism(), settings.parties);
  const threads = times(cores, (t) =>
    startThread<Record<number, SeatThread>>('crowd', {
      seats: Math.ceil((settings.parties - t) / cores),
    }),
  );
  const call = <R>(holder: number, ask: (seat: Remote<SeatThread>) => Promise<R>): Promise<R> =>
    at(threads, (holder - 1) % cores).call((seats) =>
      ask(seats[Math.floor((holder - 1) / cores)] as unknown as Remote<SeatThread>),
    );
  const holders = oneTo(settings.parties);
  let hub: Hub | undefined;
  try {
    const keys = await Promise.all(holders.map((holder) => call(holder, (s) => s.signingKey())));
    const roster = keys.map((signingKey, i) => ({ name: `Holder ${i + 1}`, signingKey }));
    const terms: Terms = { ...settings, roster, rehearsal: true };
    const signer = new Identity();
    const coordinator = { name: 'This machine', signingKey: signer.publicKey };
    hub = new Hub({
      roster,
      signer,
      attempt: 1,
      // A thread that cannot take a frame fails its run, which reports the cause.
      transmit: (to, frame) => void call(to, (seat) => seat.deliver(HUB, frame)).catch(() => {}),
    });
    const running = holders.map(async (holder) => {
      const listener: SeatListener = {
        transmit: (_, frame) => hub?.deliver(holder, frame),
        onProgress: holder === 1 ? onProgress : () => {},
        onWaiting: () => {},
      };
      const result = await call<Success | Failure>(holder, (seat) =>
        seat.run(terms, 1, proxy(listener), coordinator),
      );
      if (!result.ok) throw new KeymootError(result.reason);
      return result;
    });
    const finishing = Promise.all(running).finally(() => hub?.close());
    const [results] = await Promise.all([finishing, hub.run()]);
    const shares = await Promise.all(holders.map((holder) => call(holder, (s) => s.shareFiles())));
    return { results, shares: shares.flat() };
  } finally {
    hub?.close();
    for (const thread of threads) thread.terminate();
  }
}

function checkMemory(parties: number): void {
  const available = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const most = Math.floor(available / BYTES_PER_HOLDER);
  if (parties > most) {
    throw new KeymootError(
      `Playing ${parties} holders takes about ${Math.ceil((parties * BYTES_PER_HOLDER) / 1e9)} GB of memory, and this machine has enough for ${most}.`,
    );
  }
}
