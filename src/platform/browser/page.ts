import { type Remote, wrap } from 'comlink';
import type { AppService } from '../../services/app-service.ts';
import type { BoxService } from '../../services/box/box-service.ts';
import type { HubThread } from '../../services/seat/hub.ts';
import type { SeatThread } from '../../services/seat/seat.ts';
import type { OrganiserService } from '../../services/tally/organiser-service.ts';
import type { TallyService } from '../../services/tally/tally-service.ts';
import { Thread } from '../thread.ts';
import { type HelperName, onDeath, threadOf, type WorkerSetup } from './threads.ts';

// How the page starts its workers.

/** The app worker's work comes in short bursts, which do not repay many threads. */
const MAX_APP_CORES = 4;

/** `?kernel=extmul` or `?kernel=bigint` in the address rules out the faster kernels. */
function nameFor(setup: WorkerSetup): string {
  const asked = new URLSearchParams(location.search).get('kernel');
  return JSON.stringify({
    ...setup,
    kernel: asked === 'extmul' || asked === 'bigint' ? asked : undefined,
  });
}

const HELPERS = new Map<HelperName, () => Worker>([
  [
    'engine',
    () =>
      new Worker(new URL('../../../workers/engine.browser.ts', import.meta.url), {
        type: 'module',
        name: nameFor({}),
      }),
  ],
  [
    'box',
    () =>
      new Worker(new URL('../../../workers/box.browser.ts', import.meta.url), { type: 'module' }),
  ],
  [
    'adder',
    () =>
      new Worker(new URL('../../../workers/adder.browser.ts', import.meta.url), { type: 'module' }),
  ],
]);

/**
 * The page starts the threads of a worker's pool, because a worker that starts another now and then
 * hangs for good in Firefox. They talk directly, and if one of them dies, all count as dead.
 */
function withEngines<T>(owner: Worker): Thread<T> {
  const workers = [owner];
  const thread = new Thread(wrap<T>(owner), () => {
    for (const worker of workers) worker.terminate();
  });
  onDeath(owner, () => thread.markDead());
  owner.addEventListener('message', ({ data, ports }) => {
    const worker = HELPERS.get(data)?.();
    if (!worker) return;
    onDeath(worker, () => thread.markDead());
    worker.postMessage(null, [...ports]);
    workers.push(worker);
  });
  return thread;
}

let appWorker: Thread<AppService> | undefined;

/** Has the app worker do something, as in `inAppWorker((app) => app.inspect(file))`. */
export function inAppWorker<T>(ask: (app: Remote<AppService>) => Promise<T>): Promise<T> {
  const name = nameFor({ cores: Math.min(navigator.hardwareConcurrency, MAX_APP_CORES) });
  // Its script may have failed to load while the server was restarting.
  if (appWorker?.isDead) {
    appWorker.terminate();
    appWorker = undefined;
  }
  appWorker ??= withEngines<AppService>(
    new Worker(new URL('../../../workers/app.browser.ts', import.meta.url), {
      type: 'module',
      name,
    }),
  );
  return appWorker.call(ask);
}

export type PassphraseWorker = Pick<
  typeof import('../../formats/age.ts') & typeof import('../../formats/locked.ts'),
  'isLocked' | 'lock' | 'unlock'
>;

let passphraseWorker: Thread<PassphraseWorker> | undefined;

/** A passphrase takes seconds of work, which must not hold up the app worker while it signs for a room. */
export function inPassphraseWorker<T>(
  ask: (worker: Remote<PassphraseWorker>) => Promise<T>,
): Promise<T> {
  if (passphraseWorker?.isDead) passphraseWorker = undefined;
  passphraseWorker ??= threadOf<PassphraseWorker>(
    new Worker(new URL('../../../workers/passphrase.browser.ts', import.meta.url), {
      type: 'module',
    }),
  );
  return passphraseWorker.call(ask);
}

export function startSeatThread(seat: string, cores: number): Thread<SeatThread> {
  const name = nameFor({ seat, cores });
  return withEngines<SeatThread>(
    new Worker(new URL('../../../workers/seat.browser.ts', import.meta.url), {
      type: 'module',
      name,
    }),
  );
}

export function startHubThread(seat: string): Thread<HubThread> {
  const name = nameFor({ seat });
  return withEngines<HubThread>(
    new Worker(new URL('../../../workers/hub.browser.ts', import.meta.url), {
      type: 'module',
      name,
    }),
  );
}

export function inTallyService<T>(ask: (tallies: Remote<TallyService>) => Promise<T>): Promise<T> {
  return inAppWorker((app) => ask(app.tallies));
}

export function inBoxService<T>(ask: (box: Remote<BoxService>) => Promise<T>): Promise<T> {
  return inTallyService((tallies) => ask(tallies.box));
}

export function inOrganiserService<T>(
  ask: (organiser: Remote<OrganiserService>) => Promise<T>,
): Promise<T> {
  return inTallyService((tallies) => ask(tallies.organiser));
}
