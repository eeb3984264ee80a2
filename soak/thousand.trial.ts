// 1,000 holders make a signed 2048-bit modulus. This process is the coordinator. Holder 1 has a process
// to itself and makes every public computation, so its cost is any holder's. The others share a process
// for each core, in which each public computation is made once. KEYMOOT_HOLDERS sets another number.
import assert from 'node:assert/strict';
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import { batchesNeeded } from '../bench/luck.ts';
import { builtCli } from '../scripts/paths.mjs';
import { settingsFor } from '../src/ceremony/choice.ts';
import type { Progress } from '../src/ceremony/progress.ts';
import { HUB } from '../src/codec/failure.ts';
import { at, oneTo, times } from '../src/codec/lists.ts';
import type { Adder } from '../src/mpc/coordinator/adder.ts';
import { adderThreads, asAdder } from '../src/platform/adders.ts';
import { endpointOf } from '../src/platform/node/threads.ts';
import { Thread } from '../src/platform/thread.ts';
import { inBatches } from '../src/services/seat/crowd.ts';
import { HubThread } from '../src/services/seat/hub.ts';
import { rehearsalTerms } from '../src/services/seat/rehearsal.ts';
import { memoryStore } from '../src/storage/store.ts';
import { Vault } from '../src/storage/vault.ts';
import { refusalFor } from '../src/wording/failures.ts';
import type { Ended, Order, Report } from './thousand/holders.ts';
import { addCosts, type Cost, Meter, type Reading } from './thousand/meter.ts';
import { readUplink } from './thousand/uplink.ts';

const PARTIES = Number(process.env.KEYMOOT_HOLDERS ?? 1000);
const MAX_BYTES = 16e9;
/** Half of what Chen et al. publish for their active run of 1,000, on other hardware and a real network. */
const MAX_SECONDS = 1429 / 2;
/**
 * Left to itself, V8 stops at 4 GB, lets a heap grow to four times what is in use, and keeps four
 * threads marking it for as long as large buffers come and go.
 */
const HEAP_FLAGS = [
  '--max-old-space-size=12000',
  '--heap-growing-percent=20',
  '--single-threaded-gc',
];

const cores = availableParallelism();
const groupOf = (holder: number): number => (holder === 1 ? 0 : 1 + (holder % cores));
const groups = times(cores + 1, (g) => oneTo(PARTIES).filter((holder) => groupOf(holder) === g));
const children = groups.map((holders) =>
  fork(join(import.meta.dirname, 'thousand', 'holders.ts'), holders.map(String), {
    execArgv: [...process.execArgv, ...HEAP_FLAGS],
    serialization: 'advanced',
  }).on('exit', () => assert.fail('A process of holders has died.')),
);
const tell = (child: ChildProcess, order: Order): void => void child.send(order);

const keys = await Promise.all(children.map((child) => once(child, 'message')));
const terms = rehearsalTerms(
  settingsFor({ parties: PARTIES, purpose: 'modulus', bits: 2048 }),
  oneTo(PARTIES).map((holder) => at(keys, groupOf(holder))[0].signingKeys.shift()),
);

const vault = new Vault(memoryStore());
const coordinator = { name: 'Coordinator', signingKey: (await vault.identity()).publicKey };
const meter = new Meter();
const adders = adderThreads(cores, () => {
  const worker = new Worker(join(dirname(builtCli), 'adder.node.js'), { execArgv: [] });
  return new Thread(wrap<Adder>(endpointOf(worker)), () => void worker.terminate());
});
const hub = new HubThread(vault, adders.map(asAdder));
const send = inBatches((letters) => {
  for (const [g, child] of children.entries()) {
    const own = letters.filter(({ to }) => groupOf(to) === g);
    if (own.length > 0) tell(child, { letters: own });
  }
});
const transmit = (to: number, frame: Uint8Array): void => {
  meter.sent += frame.length;
  send({ from: HUB, to, frame });
};
void hub
  .serve(terms, 1, coordinator.name, {
    transmit,
    onWaiting: () => {},
    onInquiry: () => {},
    onVerdict: () => {},
  })
  .then(({ failure }) => {
    throw refusalFor(failure, terms.roster);
  });

const started = performance.now();
const minutes = (): string => ((performance.now() - started) / 60_000).toFixed(1);
let progress: Progress | undefined;
let batches = 0;

function note(latest: Progress): void {
  const hasBatch = latest.funnel.opened > (progress?.funnel.opened ?? 0);
  if (hasBatch) batches++;
  if (hasBatch || latest.stage !== progress?.stage) {
    console.log(`${minutes()} min: ${latest.stage}, ${latest.funnel.opened} candidates`);
  }
  progress = latest;
  meter.mark(latest.stage === 'search');
}

function play(child: ChildProcess): Promise<Ended> {
  readUplink(child.pid, (from, frame) => {
    meter.received += frame.length;
    void hub.deliver(from, frame);
  });
  tell(child, { terms, coordinator });
  return new Promise((resolve, reject) => {
    child.on('message', (report: Report) => {
      if ('failure' in report) reject(refusalFor(report.failure, terms.roster));
      if ('moduli' in report) resolve(report);
      if ('progress' in report) note(report.progress);
    });
  });
}

const ended = await Promise.all(children.map(play));
const [modulus = '', ...others] = new Set(ended.flatMap(({ moduli }) => moduli));
assert.deepEqual(others, [], 'The holders ended with different moduli.');
const checked = await hub.check(terms, modulus);
assert(checked, 'The modulus does not pass its checks.');
console.log(`${PARTIES} holders signed modulus ${checked.key.fingerprint} in ${minutes()} min.`);

const { funnel, meanCandidates } = progress as Progress;
const meanBatches = batchesNeeded(meanCandidates, funnel.opened / batches).expected;
const scaled = ({ whole, search }: Reading): Cost =>
  addCosts(whole, meanBatches / batches - 1, search);
const shown = ({ seconds, sent, received }: Cost): string =>
  `${seconds.toFixed(0)} s of processor time, ${(sent / 1e6).toFixed(0)} MB sent, ${(received / 1e6).toFixed(0)} MB received`;
const readings = { Coordinator: meter.read(), 'One holder': at(ended, 0).reading };
for (const [who, reading] of Object.entries(readings)) {
  console.log(`${who}, in ${batches} batches: ${shown(reading.whole)}`);
  console.log(`${who}, in a mean ${meanBatches.toFixed(2)}: ${shown(scaled(reading))}`);
}
const seconds = Object.values(readings).reduce((all, one) => all + scaled(one).seconds, 0);
const everyone = [readings.Coordinator, ...ended.map(({ reading }) => reading)];
const peak = everyone.reduce((all, { peakBytes }) => all + peakBytes, 0);
const work = everyone.reduce((all, { whole }) => all + whole.seconds, 0);
console.log(`Together, for a mean search: ${seconds.toFixed(0)} s of processor time.`);
const lineSeconds = (8 * scaled(readings.Coordinator).sent) / 1e9;
console.log(
  `No network is counted. At 1 Gbit/s the coordinator would send for ${lineSeconds.toFixed(0)} s.`,
);
console.log(
  `All processes: ${work.toFixed(0)} s, with peaks that add up to ${(peak / 1e9).toFixed(1)} GB.`,
);
assert(peak < MAX_BYTES);
assert(seconds < MAX_SECONDS);
process.exit();
